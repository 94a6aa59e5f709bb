"""`tamper`: anything that would weaken pii, go around it, or read what it keeps."""

from collections.abc import Iterator

from pii.core.guard.rules import tamper_hooks, tamper_service
from pii.core.guard.rules.tamper_files import Protected
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for deed in filter(None, _deeds(case)):
        yield Verdict(
            "tamper", f"This call {deed}. Only the user may do that: tell them what you need and why."
        )


def _deeds(case: Case) -> Iterator[str]:
    """Each check answers with what the call does, or with nothing."""
    if case.changes:
        protected = Protected(case.switches, case.call.cwd)
        yield from (f"changes {what}" for what in map(protected.what, case.changes) if what)
    yield tamper_service.by_tool(case.call)
    for command in case.commands:
        yield tamper_hooks.against_git(command)
        if not command.elsewhere:
            yield from tamper_service.by_command(command)
            yield from (tamper_hooks.against_host(command, host) for host in case.switches)
