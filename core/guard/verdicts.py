"""What a guard rule sees, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pii.core.calls import Switches, ToolCall
from pii.core.guard.ledger import Ledger
from pii.core.guard.shell.command import Command
from pii.core.policy import Policy


@dataclass(frozen=True, repr=False)
class Change:
    """One file or folder that a call writes, removes or moves away."""

    path: Path
    text: str = ""
    """What goes into it, as far as the call shows."""
    whole_tree: bool = False
    """Whether everything below the path is affected too."""
    fills_folder: bool = False
    """Whether an archive is unpacked into it."""
    source: Path | None = None
    """The file or folder that is copied to the path."""


@dataclass(frozen=True, repr=False)
class Case:
    """A call as it would run, with its values in place. Shell calls, writes and patches look alike."""

    call: ToolCall
    policy: Policy
    values: Ledger
    switches: Sequence[Switches]
    commands: Sequence[Command] = ()
    """Every command that the call runs, with those inside wrappers, nested shells and inline scripts."""
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class Verdict:
    """An objection. The policy gives the rule its level, and one that it does not name asks."""

    rule: str
    reason: str = field(repr=False)
    """What the call would do, and what to do instead. The guard takes any value out of it."""
    destination: str = field(default="", repr=False)
    """The host that gets the data. The objection is dropped if the user trusts that host."""


class Refusal(Exception):
    """A placeholder stands where its value cannot go. No level or answer changes that."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule)
        self.verdict = Verdict(rule, reason)
