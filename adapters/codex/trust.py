"""Codex runs a hook only once its hash is trusted, and `codex exec` skips the others without a word."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pii import __version__
from pii.adapters.shared.installing import HOOK_MARKER
from pii.core.errors import PiiError
from pii.core.setup import value_at
from pii.core.system.processes import find_program

_DEADLINE_SECONDS = 20
_OFFLINE = ("analytics.enabled", "features.plugins", "features.apps", "skills.bundled.enabled")
_MADE_ON_FIRST_RUN = ("installation_id", "tmp")


class HookEntry(NamedTuple):
    event: str
    group: int
    position: int
    handler: Mapping[str, Any]

    @property
    def is_ours(self) -> bool:
        return HOOK_MARKER in str(self.handler.get("command"))

    def key(self, file: Path) -> str:
        return f"{file}:{self.event}:{self.group}:{self.position}"

    def digest(self) -> str:
        identity = {"event_name": self.event, "hooks": [{**self.handler, "async": False}]}
        canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return "sha256:" + hashlib.sha256(os.fsencode(canonical)).hexdigest()


def hooks_in(data: Mapping[str, Any]) -> Iterator[HookEntry]:
    events = data.get("hooks")
    for event, groups in events.items() if isinstance(events, Mapping) else ():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_index, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = value_at(group, ("hooks",))
            for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, Mapping):
                    yield HookEntry(name, group_index, position, handler)


def digests(hooks: list[HookEntry]) -> list[str]:
    """From Codex itself where it answers, since another release may hash differently."""
    events = {hook.event.title().replace("_", ""): [{"hooks": [hook.handler]}] for hook in hooks}
    reported = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.suppress(PiiError):
        Path(scratch, "hooks.json").write_bytes(json.dumps({"hooks": events}).encode())
        reported = {one["command"]: one["currentHash"] for one in listed(Path(scratch), Path(scratch))}
    return [reported.get(hook.handler["command"]) or hook.digest() for hook in hooks]


def listed(home: Path, cwd: Path) -> list[dict[str, Any]]:
    """Our hooks, as `codex app-server` sees them."""
    if not (program := find_program("codex")):
        raise PiiError(
            "Codex is not on PATH, so it has not confirmed that it trusts pii's hooks.",
            "Send one prompt in Codex; if it shows “Hooks need review”, accept pii's.",
        )
    absent = [home / name for name in _MADE_ON_FIRST_RUN if not (home / name).exists()]
    try:
        hooks = _list_hooks(program, home, cwd)["result"]["data"][0]["hooks"]
        return [hook for hook in hooks if HOOK_MARKER in str(hook.get("command"))]
    except (OSError, ValueError, LookupError, TypeError) as error:
        fix = "Check that `codex` starts, and upgrade it if it is old."
        raise PiiError("Codex did not list its hooks.", fix) from error
    finally:
        for made in absent:
            shutil.rmtree(made, ignore_errors=True) if made.is_dir() else made.unlink(missing_ok=True)


def _list_hooks(program: str, home: Path, cwd: Path) -> Any:
    messages = [
        {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "pii", "version": __version__}}},
        {"method": "initialized"},
        {"id": 1, "method": "hooks/list", "params": {"cwds": [str(cwd)]}},
    ]
    # Codex resolves links in CODEX_HOME but not in its default, and the path is part of each trust key.
    environment = {**os.environ, "CODEX_HOME": str(home)}
    if home == Path.home() / ".codex":
        del environment["CODEX_HOME"]
    with tempfile.TemporaryDirectory() as databases:
        options = [f"sqlite_home={json.dumps(databases)}", *(f"{name}=false" for name in _OFFLINE)]
        command = [program, "app-server", *(f"--config={option}" for option in options)]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment) as server:
            assert server.stdin and server.stdout
            deadline = threading.Timer(_DEADLINE_SECONDS, server.terminate)
            deadline.start()
            try:
                server.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
                server.stdin.flush()
                return next((reply for reply in map(json.loads, server.stdout) if reply.get("id") == 1), {})
            finally:
                server.communicate()
                deadline.cancel()
