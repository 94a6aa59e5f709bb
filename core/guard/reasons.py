"""The one place where objections become text for a model.

A rule that has seen a value can put any piece of it into its reason: a file name, a host, a word in lower
case. No search finds them all. So the rules judge the call again, with a stand-in for each value, and only
what they say then is passed on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pii.core.calls import Values
from pii.core.guard.verdicts import Verdict
from pii.core.placeholders import TAG_LENGTH, Entry
from pii.core.policy import Policy
from pii.core.restore.values import CallValues
from pii.core.spans import Span

_ONLY_WITH_VALUES = (
    "This rule objects to the call once its placeholders have their values. Tell the user what you need."
)


@dataclass(frozen=True, repr=False)
class _StandIns:
    """A vault whose values say nothing about the real ones."""

    real: Values
    cwd: Path

    def lookup(self, placeholder: str) -> Entry | None:
        entry = self.real.lookup(placeholder)
        # Every rule sees these names anyway, and without them a path would lead nowhere.
        seen = (*self.cwd.parts, Path.home().name, *Path.home().name.split())
        if not entry or (entry.category != "secret" and entry.decoded in seen):
            return entry
        stand_in = f"hidden{placeholder[-TAG_LENGTH:]}"
        return replace(entry, exact=stand_in, decoded=stand_in)

    def entries_in(self, text: str) -> dict[str, Entry]:
        return {name: entry for name in self.real.entries_in(text) if (entry := self.lookup(name))}

    def find(self, text: str) -> list[Span]:
        return self.real.find(text)


def stand_ins(source: Values, policy: Policy, cwd: Path) -> CallValues:
    return CallValues(_StandIns(source, cwd), policy)


def reason_for(
    objections: Sequence[Verdict],
    values: CallValues,
    blind: CallValues,
    judge: Callable[[CallValues], Sequence[Verdict]],
) -> str:
    """One objection of each rule is enough for the model to change course."""
    said = judge(blind) if objections and values.restored else objections
    reasons: dict[str, str] = {}
    for objection in objections:
        same_rule = (verdict.reason for verdict in said if verdict.rule == objection.rule)
        reason = objection.reason if objection in said else next(same_rule, _ONLY_WITH_VALUES)
        reasons.setdefault(objection.rule, reason)
    return " ".join(f"[{rule}] {blind.scrub(reason)}" for rule, reason in reasons.items())
