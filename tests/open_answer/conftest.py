import pytest

from assessment import Assessor


@pytest.fixture(scope="session")
def assessor():
    return Assessor()
