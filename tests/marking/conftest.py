import pytest

from tests.marking.desk import Desk
from tests.speaking.conftest import gradebook, reading, recordings  # noqa: F401


@pytest.fixture
def desk(db, gradebook, recordings):  # noqa: F811
    return Desk()
