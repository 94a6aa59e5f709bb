"""The form of a placeholder, and what one stands for."""

import re
from dataclasses import dataclass, field

PREFIX = "PII_"
TAG_LENGTH = 8
PLACEHOLDER = re.compile(rf"PII_[A-Z]{{2,16}}_[a-z0-9]{{{TAG_LENGTH}}}")


@dataclass(frozen=True, slots=True)
class Entry:
    placeholder: str
    category: str
    exact: str = field(repr=False)
    """The text as it stood, escapes included. It goes back into files."""
    decoded: str = field(repr=False)
    """The value itself. It goes to the screen and the shell."""

    @property
    def short_form(self) -> str:
        """Enough for the user to recognise the value in a question. Never for a model."""
        shown = min(len(self.decoded) // 5, 3)
        return f"{self.decoded[: max(shown, 1)]}…{self.decoded[len(self.decoded) - shown :]}"
