"""What a guard rule sees, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pii.core.calls import Switches, ToolCall
from pii.core.policy import Policy
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.changes import Change
from pii.core.syntax.shell.command import Command

__all__ = ["Case", "Change", "Command", "Verdict"]


@dataclass(frozen=True, repr=False)
class Case:
    """A call as it would run, with its values in place. Shell calls, writes and patches look alike."""

    call: ToolCall
    policy: Policy
    values: CallValues
    switches: Sequence[Switches]
    commands: Sequence[Command] = ()
    """Every command that the call runs, with those inside wrappers, nested shells and inline scripts."""
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class Verdict:
    """An objection. The policy gives the rule its level, and one that it does not name asks."""

    rule: str
    reason: str = field(repr=False)
    """What the call would do, and what to do instead. The model gets it from a second run, without values."""
    destination: str = field(default="", repr=False)
    """The host that gets the data. The objection is dropped if the user trusts that host."""
