import pytest

from tests.role_play.talking import HOTEL, let_type
from tests.speaking.conftest import gradebook, recordings  # noqa: F401
from tests.web.school import Classroom


@pytest.fixture
def room(transactional_db, gradebook, recordings):  # noqa: F811
    """Its one task is the hotel, and Mei may type."""
    room = Classroom()
    room.set_tasks([HOTEL])
    let_type(room, room.student)
    return room
