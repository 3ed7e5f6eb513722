import pytest

from tests.web.school import Classroom


@pytest.fixture
def room(db):
    return Classroom()
