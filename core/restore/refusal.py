"""Why a call gets no values."""


class Refusal(Exception):
    """A placeholder stands where its value cannot go. No level or answer changes that.

    The model reads the reason, so it is made of fixed words and placeholders alone.
    """

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule)
        self.rule = rule
        self.reason = reason
