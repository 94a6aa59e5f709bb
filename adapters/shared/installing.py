"""The edits that several hosts have in common."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pii.core.errors import PiiError
from pii.core.setup import (
    SIGNATURE,
    AddItem,
    AddLine,
    Edit,
    Key,
    OwnFile,
    Place,
    Settings,
    SetValue,
    value_at,
)
from pii.core.store.routes import stored_routes
from pii.core.system import paths
from pii.core.system.launch import hook_command, pii_command

HowToRun = Callable[[str, list[str], Path | None], Mapping[str, Any]]
"""From an event, its command and the notice of a hook that blocks: the fields that say what to run."""

HOOK_MARKER = "pii_hook.py"
NOTICE_FILE = "pii-if-gone.txt"
_TIMEOUT_SECONDS = {
    "SessionStart": 60,
    "UserPromptSubmit": 3600,
}
_USUAL_TIMEOUT_SECONDS = 600
_HEADER = f"// {SIGNATURE}, which overwrites it. `pii uninstall` removes it.\n"
# By shape, since the port can move and the routes file can be lost.
_GATEWAY_URL = re.compile(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/([^/]+).*")


def folder_from(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def notice_if_gone(*by_hand: str) -> str:
    """What a host says when pii cannot be started. It is one line, since Claude Code garbles line breaks."""
    return (
        "pii: This was blocked because pii, or the Python that ran it, is no longer in "
        f"{paths.short(Path(sys.prefix))}. Install pii again, then run `pii install` to repair this or "
        f"`pii uninstall` to remove it. Without pii, delete by hand: {'; '.join(by_hand)}."
    )


def hooks(
    file: Path, place: Place, blocks: Mapping[str, bool], notice: str, how: HowToRun
) -> Iterator[OwnFile | AddItem]:
    """One for each event. The notice has a file of its own, since hosts show the command at any refusal."""
    host = f"{place.target}:direct" if place.direct else place.target
    notice_file = place.folder / NOTICE_FILE
    yield OwnFile(notice_file, f"{notice}\n({SIGNATURE}.)\n")
    for event, blocking in blocks.items():
        handler = {
            "type": "command",
            **how(event, hook_command(host, event), notice_file if blocking else None),
            "timeout": _TIMEOUT_SECONDS.get(event, _USUAL_TIMEOUT_SECONDS),
            # Otherwise a hook that crashes or times out lets the action through.
            **({"onFailure": "block"} if blocking else {}),
        }
        yield AddItem(file, ("hooks", event), {"hooks": [handler]}, HOOK_MARKER)


def copies(source: Path, folder: Path, place: Place, notice: str, pattern: str = "*.js") -> Iterator[OwnFile]:
    """A folder's files as they are, but for `installation.js`, which is written for this installation."""
    commands = {"start": pii_command("service", "start"), "relay": hook_command("post", "PATH")}
    facts = {"socket": str(paths.socket_file()), "direct": place.direct, "gone": notice}
    installation = json.dumps(facts | commands)
    for file in sorted(filter(Path.is_file, source.rglob(pattern))):
        text = file.read_text(encoding="utf-8")
        if file.name == "installation.js":
            text = f"export const INSTALLATION = {installation};\n"
        yield OwnFile(folder / file.relative_to(source), _HEADER * (file.suffix == ".js") + text)


def shim(place: Place, adapter: Path, entries: Mapping[Path, str], *by_hand: str) -> Iterator[Edit]:
    """An adapter's modules and the shared ones, and the files through which the host loads each entry."""
    folder = place.folder / "pii"
    notice = notice_if_gone(*map(paths.short, (folder, *entries)), *by_hand)
    yield from kept_out_of_git(place, folder, *entries)
    for source in (Path(__file__).parent, adapter):
        yield from copies(source, folder / source.name, place, notice)
    for file, module in entries.items():
        way = Path(os.path.relpath(folder / adapter.name / module, file.parent)).as_posix()
        yield OwnFile(file, f'{_HEADER}export {{ default }} from "./{way}";\n')


def is_gateway(url: Any) -> bool:
    return isinstance(url, str) and bool(_GATEWAY_URL.fullmatch(url))


def upstream_behind(url: Any) -> Any:
    """For an address of the gateway, the provider that it stands in for. Any other is returned as it is."""
    found = _GATEWAY_URL.fullmatch(url) if isinstance(url, str) else None
    if not found:
        return url
    try:
        routes = stored_routes()
    except PiiError:
        return None
    return routes.upstream_at(found[1]) if routes else None


def route(
    settings: Settings, file: Path, key: Key, inherited: Iterable[Any] = (), suffix: str = ""
) -> SetValue:
    """Points a base URL at the gateway. The URL that applied before becomes its upstream.

    `inherited` holds the URLs that apply when the file has none. `suffix` is for use without an upstream.
    """
    candidates = [settings.original(file, key), *inherited, value_at(settings.read(file), key)]
    upstream = next((url for url in map(upstream_behind, candidates) if url and isinstance(url, str)), None)
    return SetValue(file, key, settings.gateway_url(upstream) + ("" if upstream else suffix), upstream_behind)


def git(folder: Path, *arguments: str) -> str | None:
    """Git's answer, or None where there is no git or no repository."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout).removesuffix("\n")


def kept_out_of_git(place: Place, *files: Path) -> Iterator[AddLine]:
    """They hold paths and addresses of this machine, which would stop the host for everyone else."""
    root = git(place.project, "rev-parse", "--show-toplevel") if place.scope == "project" else None
    exclude = root and git(place.project, "rev-parse", "--git-path", "info/exclude")
    if root and exclude:
        for file in files:
            if file.is_relative_to(root):
                pattern = re.sub(r"([\\*?\[])", r"\\\1", file.relative_to(root).as_posix())
                yield AddLine((place.project / exclude).resolve(), f"/{pattern}")
