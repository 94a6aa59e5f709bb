"""The three ways to extend pii. Every plugin's answer counts, so load order never decides safety."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from pii.core.detect.document import Document
    from pii.core.guard.verdicts import Case, Verdict
    from pii.core.hosts import Host
    from pii.core.policy import Policy
    from pii.core.spans import Span

hookspec = pluggy.HookspecMarker("pii")
hookimpl = pluggy.HookimplMarker("pii")


@hookspec
def pii_detect(documents: Sequence[Document], policy: Policy) -> Sequence[Iterable[Span]]:
    """For each document, the values in its `text`. The union of all plugins' spans is masked."""
    raise NotImplementedError


@hookspec
def pii_judge(case: Case) -> Iterable[Verdict]:
    """Objections to one tool call. The strictest wins."""
    raise NotImplementedError


@hookspec
def pii_hosts() -> Iterable[Host]:
    """The hosts that this plugin can protect."""
    raise NotImplementedError
