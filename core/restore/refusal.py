"""Why a call gets no values."""


class Refusal(Exception):
    """A placeholder stands where its value cannot go. No level or answer changes that."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule)
        self.rule = rule
        self.reason = reason
