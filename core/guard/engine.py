"""Decides about one tool call: puts the values back, then lets every rule judge what would run."""

from collections.abc import Sequence
from dataclasses import replace

import pluggy

from pii.core.calls import Decision, Switches, ToolCall, ToolKind, Values
from pii.core.errors import explain
from pii.core.guard.arguments import strings
from pii.core.guard.ledger import Ledger
from pii.core.guard.network import is_listed
from pii.core.guard.release import Release
from pii.core.guard.restoring import Restored, restore
from pii.core.guard.rules import exfil, git, payment, sql, tamper
from pii.core.guard.scripts import judge_scripts
from pii.core.guard.shell.command import Unparsable
from pii.core.guard.verdicts import Case, Refusal, Verdict
from pii.core.placeholders import PLACEHOLDER
from pii.core.policy import LEVELS, Level, Policy

_RELEASE = Verdict(
    "release",
    "This call would hand protected values to something that may send them off this machine, "
    "which needs the user's yes. Leave them out, or ask the user.",
)
_UNPARSABLE = Verdict(
    "unparsable",
    "pii cannot read this command, so it cannot tell what it would do. "
    "Mend its syntax, or split it into simpler commands.",
)


def built_in_rules() -> list[object]:
    return [tamper, git, exfil, sql, payment]


class Guard:
    """Keeps no state, so threads can share one."""

    def __init__(self, manager: pluggy.PluginManager, switches: Sequence[Switches]) -> None:
        self._manager = manager
        self._switches = tuple(switches)

    def decide(self, call: ToolCall, values: Values, policy: Policy) -> Decision:
        if call.kind is ToolKind.MODEL:
            return Decision("allow", call.arguments)
        ledger = Ledger(values, policy)
        try:
            return self._decide(call, ledger, policy)
        except Exception as error:
            # Most hosts run a call whose hook fails, so a failure has to become a refusal here.
            reason = f"[error] pii could not check this call. {explain(error)}"
            return Decision("block", call.arguments, reason, ("error",))

    def _decide(self, call: ToolCall, ledger: Ledger, policy: Policy) -> Decision:
        try:
            restored = restore(call, ledger)
        except Refusal as refusal:
            return Decision(
                "block", call.arguments, _reason([refusal.verdict], ledger), (refusal.verdict.rule,)
            )
        except Unparsable:
            return _unreadable(call, ledger)
        ready = replace(call, arguments=restored.arguments)
        case = Case(ready, policy, ledger, self._switches, restored.commands, restored.changes)
        verdicts, releases = judge_scripts(case, self._judge)
        restored = replace(restored, releases=[*releases, *restored.releases])
        return _conclude(call, restored, [*self._judge(case), *verdicts], ledger, policy)

    def _judge(self, case: Case) -> list[Verdict]:
        return [verdict for answer in self._manager.hook.pii_judge(case=case) for verdict in answer]


def _unreadable(call: ToolCall, ledger: Ledger) -> Decision:
    """The user may let it run as it is, but no value can be quoted for a spot that is not understood."""
    text = "\n".join(strings(call.arguments))
    blocked = Decision("block", call.arguments, _reason([_UNPARSABLE], ledger), (_UNPARSABLE.rule,))
    if PLACEHOLDER.search(text):
        return blocked
    raw = {entry.decoded: entry for entry in ledger.raw(ledger.without_home(text))}
    return replace(blocked, action="ask", released=tuple(raw.values()), destination=call.name)


def _conclude(
    call: ToolCall, restored: Restored, verdicts: list[Verdict], ledger: Ledger, policy: Policy
) -> Decision:
    trusted_tool = is_listed(call.name, policy.trusted_tools)
    levels: dict[Verdict, Level] = {
        verdict: policy.level(verdict.rule)
        for verdict in verdicts
        if not (verdict.destination and is_listed(verdict.destination, policy.trusted_hosts))
    }
    if not trusted_tool and not all(_is_trusted(release, policy) for release in restored.releases):
        levels[_RELEASE] = "ask"
    strictest = max(levels.values(), key=LEVELS.index, default="off")
    fired = [verdict for verdict, level in levels.items() if level != "off"]
    rules = tuple(dict.fromkeys(verdict.rule for verdict in fired))
    reason = _reason([verdict for verdict in fired if levels[verdict] == strictest], ledger)
    if strictest == "block":
        return Decision("block", call.arguments, reason, rules)
    places = [*(release.destination for release in restored.releases), *(v.destination for v in fired)]
    released = {entry.decoded: entry for release in restored.releases for entry in release.entries}
    return Decision(
        "ask" if strictest == "ask" else "allow",
        restored.arguments,
        reason,
        rules,
        ledger.restored,
        tuple(released.values()),
        ledger.scrub(", ".join(dict.fromkeys(filter(None, places)))),
    )


def _is_trusted(release: Release, policy: Policy) -> bool:
    return release.is_host and is_listed(release.destination, policy.trusted_hosts)


def _reason(verdicts: Sequence[Verdict], ledger: Ledger) -> str:
    """One objection of each rule is enough for the model to change course."""
    first = {verdict.rule: verdict for verdict in reversed(verdicts)}
    return " ".join(f"[{rule}] {ledger.scrub(verdict.reason)}" for rule, verdict in reversed(first.items()))
