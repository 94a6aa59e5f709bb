"""A guard rule that asks before `kubectl delete`."""

from collections.abc import Iterator

from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        if command.program == "kubectl" and "delete" in command.words:
            yield Verdict("cluster-delete", "This deletes from a cluster. Ask the user first.")
