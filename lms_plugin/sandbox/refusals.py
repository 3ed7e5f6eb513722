class Refusal(Exception):
    """A service request that the LMS answers with an error status."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status
