"""Decides about one tool call: puts the values back, then lets every rule judge what would run."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial

import pluggy

from pii.core.calls import Decision, Switches, ToolCall, ToolKind, Values
from pii.core.errors import PiiError
from pii.core.guard.project import Project
from pii.core.guard.reasons import reason_for, stand_ins
from pii.core.guard.release import Release, released_by_shell, released_by_tool
from pii.core.guard.rules import exfil, git, payment, sql, tamper
from pii.core.guard.scripts import judge_scripts
from pii.core.guard.verdicts import Case, Verdict
from pii.core.placeholders import PLACEHOLDER
from pii.core.policy import Level, Policy
from pii.core.restore.arguments import strings
from pii.core.restore.calls import restore
from pii.core.restore.refusal import Refusal
from pii.core.restore.values import CallValues
from pii.core.syntax.shell.command import UNKNOWN, Unparsable
from pii.core.syntax.urls import is_listed
from pii.core.system.crashes import explain
from pii.core.system.plugins import answers, is_built_in

_RELEASE = Verdict(
    "release", "This call hands protected values to something that may send them off this machine."
)
_UNPARSABLE = (
    "pii cannot read this command, so it cannot tell what it would do. "
    "Mend its syntax, or split it into simpler commands."
)


def built_in_rules() -> list[object]:
    return [tamper, git, exfil, sql, payment]


class Guard:
    """Keeps no state, so threads can share one."""

    def __init__(self, manager: pluggy.PluginManager, switches: Sequence[Switches]) -> None:
        self._manager = manager
        self._switches = tuple(switches)

    def decide(self, call: ToolCall, source: Values, policy: Policy) -> Decision:
        if call.kind is ToolKind.MODEL:
            return Decision("allow", call.arguments)
        values = CallValues(source, policy)
        try:
            decision, objections = self._decide(call, values, policy)
            blind = stand_ins(source, policy, call.cwd)
            reason = reason_for(objections, values, blind, partial(self._objections, call, policy))
            lifted = decision.if_allowed and replace(decision.if_allowed, reason=reason)
            return replace(decision, reason=reason or decision.reason, if_allowed=lifted)
        except Exception as error:
            # Most hosts run a call whose hook fails, so a failure has to become a refusal here.
            return Decision("block", call.arguments, f"[error] {_failure(error).reason}", ("error",))

    def _decide(self, call: ToolCall, values: CallValues, policy: Policy) -> tuple[Decision, list[Verdict]]:
        """The objections come apart from the decision, since only `reason_for` may word them."""
        try:
            return _conclude(call, *self._examine(call, values, policy))
        except Refusal as refusal:
            return Decision(
                "block", call.arguments, f"[{refusal.rule}] {refusal.reason}", (refusal.rule,)
            ), []
        except Unparsable:
            return _unreadable(call, values), []
        except PiiError as error:
            return Decision("block", call.arguments, rules=("error",)), [_failure(error)]

    def _objections(self, call: ToolCall, policy: Policy, values: CallValues) -> list[Verdict]:
        try:
            return [_RELEASE, *self._examine(call, values, policy)[1]]
        except (Refusal, Unparsable):
            return [_RELEASE]
        except PiiError as error:
            return [_RELEASE, _failure(error)]

    def _examine(
        self, call: ToolCall, values: CallValues, policy: Policy
    ) -> tuple[Case, list[Verdict], list[Release], bool]:
        restored = restore(call, values)
        ready = replace(call, arguments=restored.arguments)
        case = Case(ready, policy, values, self._switches, restored.commands, restored.changes)
        project = Project(call.cwd, (change.path for change in case.changes))
        verdicts, releases, started = judge_scripts(case, project, self._judge)
        releases += released_by_tool(call, restored.arguments, values) if restored.is_outbound else []
        releases += released_by_shell(restored.written_commands, restored.commands, started, project, values)
        pairs = zip(restored.written_commands, case.commands, strict=True) if values.restored else ()
        is_own = any(values.placed(" ".join(w.texts)) and project.runs_own_code(each) for w, each in pairs)
        return case, [*self._judge(case), *verdicts], releases, is_own

    def _judge(self, case: Case) -> list[Verdict]:
        def arguments(plugin: pluggy.HookImpl) -> dict[str, Case]:
            return {"case": case if is_built_in(plugin) else deepcopy(case)}

        said = answers(self._manager, "pii_judge", arguments, lambda _, given: list(given or ()))
        return [verdict for _, answer in said for verdict in answer]


def _failure(error: Exception) -> Verdict:
    return Verdict("error", f"pii could not check this call. {explain(error)}")


def _unreadable(call: ToolCall, values: CallValues) -> Decision:
    """The user may let it run as it is, but no value can be quoted for a spot that is not understood."""
    text = "\n".join(strings(call.arguments))
    blocked = Decision("block", call.arguments, f"[unparsable] {_UNPARSABLE}", ("unparsable",))
    if PLACEHOLDER.search(text):
        return blocked
    raw = {entry.decoded: entry for entry in values.raw(values.without_home(text))}
    return replace(blocked, action="ask", released=tuple(raw.values()), destination=call.name)


def _conclude(
    call: ToolCall, case: Case, verdicts: list[Verdict], releases: list[Release], runs_own_code: bool
) -> tuple[Decision, list[Verdict]]:
    values, policy = case.values, case.policy
    levels: dict[Verdict, Level] = {
        verdict: policy.level(verdict.rule)
        for verdict in verdicts
        if not (verdict.destination and is_listed(verdict.destination, policy.trusted_hosts))
    }
    open_releases = [release for release in releases if not _is_trusted(release, call, policy)]
    levels |= {_RELEASE: "ask"} if open_releases else {}
    fired = [verdict for verdict, level in levels.items() if level != "off"]
    stopping = [verdict for verdict in fired if levels[verdict] != "warn"]
    blocking = [verdict for verdict in fired if levels[verdict] == "block"]
    targets = [*(release.host or release.program for release in releases), *(v.destination for v in fired)]
    programs = (release.program for release in releases if not release.host and release.program != call.name)
    places = [("release", "host" if r.host else "program", r.host or r.program) for r in open_releases]
    places += [(verdict.rule, "host", verdict.destination) for verdict in stopping if verdict is not _RELEASE]
    is_fixed = all(name and " " not in name and UNKNOWN not in name for *_, name in places)
    leaving = {(entry.decoded, entry.name): entry for release in releases for entry in release.entries}
    decision = Decision(
        "ask" if stopping else "allow",
        case.call.arguments,
        rules=tuple(dict.fromkeys(verdict.rule for verdict in fired)),
        restored=values.restored,
        released=tuple(leaving.values()),
        destination=values.scrub(", ".join(dict.fromkeys(filter(None, targets)))),
        programs=tuple(dict.fromkeys(map(values.scrub, programs))),
        places=tuple(map(" ".join, places)) if is_fixed else (),
        runs_own_code=runs_own_code,
    )
    if not blocking:
        return decision, stopping or fired
    lifted = decision if all(verdict.rule == "git-secret" for verdict in blocking) else None
    blocked = Decision("block", call.arguments, rules=decision.rules, if_allowed=lifted)
    return blocked, stopping if lifted else blocking


def _is_trusted(release: Release, call: ToolCall, policy: Policy) -> bool:
    by_name = is_listed(call.name, policy.trusted_tools)
    by_program = release.program != call.name and is_listed(release.program, policy.trusted_programs)
    by_host = bool(release.host) and is_listed(release.host, policy.trusted_hosts)
    return release.is_login or by_name or by_program or by_host
