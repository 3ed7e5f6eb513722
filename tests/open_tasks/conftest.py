from tests.editor.conftest import room  # noqa: F401
