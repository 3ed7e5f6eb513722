from tests.editor.conftest import room  # noqa: F401
from tests.learning.marking import child  # noqa: F401
