from tests.lti.scripted import scripted  # noqa: F401
from tests.sandbox.served import lms  # noqa: F401
