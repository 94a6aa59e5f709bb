"""What a command answers. Hosts draw it as a menu, or print it with what to type next."""

from typing import NamedTuple

from pii.core.guard.question import printable

YES = "--yes"
TYPED_ROWS = 11


class Choice(NamedTuple):
    label: str
    command: str
    """What to run when it is picked. If empty, nothing."""


class Answer(NamedTuple):
    text: str
    choices: tuple[Choice, ...] = ()
    completes: str = ""
    """A command that lacks only a text, which a host may ask for."""
    typed: str = ""
    """For a host that can draw no menu, where listing the choices' commands would not do."""
    is_numbered: bool = False

    def as_typed(self) -> str:
        ways = [f"  pii: {choice.command}" for choice in self.choices if choice.command]
        return self.typed or "\n".join([self.text, *["Type:"] * bool(ways), *ways])


def confirmation(question: str, command: str) -> Answer:
    return Answer(question, (Choice("No", ""), Choice("Yes", f"{command} {YES}")))


def numbered(text: str, picking: str, rows: list[Choice]) -> Answer:
    """`picking` says what picking a row does."""
    choices = tuple(row._replace(label=f"{number:>2}. {row.label}") for number, row in enumerate(rows, 1))
    lines = [text, *(choice.label for choice in choices[:TYPED_ROWS])]
    more = " `pii: more` goes on." * (len(choices) > TYPED_ROWS)
    typed = "\n".join([*lines, f"`pii: NUMBER` {picking}.{more}"])
    return Answer(f"{text}\nEnter {picking}.", choices, typed=typed, is_numbered=True)


def shortened(text: str, width: int) -> str:
    """On one line. Both ends stay, since the end tells most about a path."""
    end = (width - 1) // 2
    return printable(text if len(text) <= width else f"{text[: width - 1 - end]}…{text[-end:]}")
