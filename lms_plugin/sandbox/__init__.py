"""A small LMS for the demo and the tests. Anyone may enter it, so production never mounts it.

It is a real LTI 1.3 platform, mounted twice: once it behaves as Moodle, and once as Canvas. It
reaches the tool over HTTP alone and shares no code with it, so a mistake on one side is not hidden
by the same mistake on the other. Only `seed` knows both sides.
"""
