"""What `pii report` and `pii dashboard` ask of the service."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from pii.core.store.log_queries import Total
from pii.service.context import Context
from pii.service.control.text_api import session_for
from pii.service.dashboard.location import last_location
from pii.service.dashboard.visit import Visit
from pii.service.gateway.wire.wire import Json

if TYPE_CHECKING:
    from pii.service.dashboard.site import Dashboard


def _totals(context: Context, payload: Json) -> list[Total]:
    since = time.time() - payload["days"] * 86400 if payload["days"] else 0
    return session_for(context, payload).records.totals(since)


def _verify(context: Context, payload: Json) -> int:
    return session_for(context, payload).records.verify_log()


@cache
def _site(context: Context) -> "Dashboard":
    """Most runs of the service never open the dashboard, and then neither load it nor listen for it."""
    from pii.service.dashboard.site import Dashboard

    return Dashboard(context)


def reopen_dashboard(context: Context) -> None:
    """For a tab that was open when the service last stopped."""
    if last_location():
        _site(context)


def _link(context: Context, payload: Json) -> str:
    return _site(context).new_link(Visit(payload["cwd"], payload["config"], payload["environment"]))


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "totals": _totals,
    "verify": _verify,
    "dashboard": _link,
}
