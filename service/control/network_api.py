"""What the command line tells and asks about the way to a provider. It sends its shell's `variables`."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import httpx

from pii.adapters.shared.network import FOLDER, Network
from pii.core.errors import PiiError
from pii.core.store.routes import ANY_CLIENT
from pii.service.context import Context
from pii.service.gateway.certificates import unusable_files
from pii.service.gateway.connections import proxy_for
from pii.service.gateway.failures import PassingFault, route_to, try_connection
from pii.service.gateway.upstream import networking_of
from pii.service.gateway.wire.wire import Json


def _remember(context: Context, payload: Json) -> None:
    variables = {**payload["variables"], FOLDER: payload["cwd"]}
    networking_of(context, ANY_CLIENT).remember(context.sessions.one_off(), payload["route"], variables)


def _check(context: Context, payload: Json) -> list[tuple[str, str]]:
    """The doctor's findings, each a level and a text, for a host that is started in `cwd`."""
    networking, project = networking_of(context, payload["host"]), Path(payload["cwd"])
    variables = networking.as_started({**payload["variables"], FOLDER: str(project)}, project)
    network = networking.read(variables)
    findings = [_reach(*provider, network) for provider in networking.providers(variables, project)]
    said = " ".join(text for _, text in findings)
    return findings + [("note", str(one)) for one in unusable_files(network) if one.cause not in said]


def _reach(base_url: str, is_chosen: bool, network: Network) -> tuple[str, str]:
    url = httpx.URL(base_url)
    try:
        proxy = proxy_for(network, url)
        asyncio.run(try_connection(url, network))
    except PiiError as failure:
        # Where nothing was set that could be wrong, the machine is most likely offline.
        is_offline = isinstance(failure, PassingFault) and not (is_chosen or proxy)
        return "warn" if is_offline else "FAIL", str(failure)
    unchecked = "" if network.verifies else ", without checking its certificate, as the host is set to"
    return "ok", f"reaches {route_to(url, proxy)}{unchecked}"


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {"remember": _remember, "check": _check}
