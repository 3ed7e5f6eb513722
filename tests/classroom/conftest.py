import pytest

from tests.speaking.conftest import gradebook, recordings, room  # noqa: F401
from tests.web.school import Classroom


@pytest.fixture
def school(db):
    """A class that is reached by its pages."""
    return Classroom()
