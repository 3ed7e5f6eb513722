import pytest

from assessment import Assessor
from tests.dialogue.cases import role_play


@pytest.fixture(scope="session")
def assessor():
    return Assessor()


@pytest.fixture
def talk(assessor):
    """The result of typed turns at the hotel, or in another scenario."""

    def run(*turns, scenario="hotel", **fields):
        typed = [{"typed": turn} for turn in turns]
        return assessor.assess(role_play(scenario, **fields), turns=typed)

    return run
