"""Why a call gets no values."""


class Refusal(Exception):
    """A placeholder stands where its value cannot go. No level or answer changes that.

    The model reads the reason, so it is made of fixed words and placeholders alone.
    """

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule)
        self.rule = rule
        self.reason = reason


class NotInert(Exception):
    """The reader would not get exactly the value. `where` says so in fixed words."""

    def __init__(self, where: str, placeholder: str = "") -> None:
        super().__init__(where)
        self.where = where
        self.placeholder = placeholder
