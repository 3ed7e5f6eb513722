from tests.reports.conftest import room  # noqa: F401
