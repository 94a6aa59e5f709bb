"""Installs into Claude Code: the base URL, the hooks and the mod."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pii.adapters.claude_code import clouds, coverage, proxy
from pii.adapters.claude_code.transcripts import find_transcripts
from pii.adapters.shared import installing
from pii.adapters.shared.installing import HOOK_MARKER
from pii.core.errors import PiiError
from pii.core.setup import (
    Coverage,
    Edit,
    Key,
    Place,
    Scope,
    Settings,
    Setup,
    SetValue,
    Transcripts,
    value_at,
)
from pii.core.system import by_system, launch
from pii.core.system.git import root_of
from pii.core.system.paths import short
from pii.core.system.proxies import NO_PROXY_VARIABLES, PROXY_VARIABLES, entries

_MOD = Path(__file__).with_name("mod")
_BASE_URL = ("env", "ANTHROPIC_BASE_URL")
_BLOCKS_ON_FAILURE = {
    "SessionStart": False,
    "UserPromptSubmit": True,
    "PreToolUse": True,
    "PostToolUse": False,
    "PostToolUseFailure": False,
}
_ONLY_WITHOUT_GATEWAY = {"SubagentStart": False, "MessageDisplay": False}
_MANAGED_FOLDER = by_system(
    linux=Path("/etc/claude-code"),
    macos=Path("/Library/Application Support/ClaudeCode"),
    windows=Path("C:/Program Files/ClaudeCode"),
)
_WITHOUT_GATEWAY = "run `pii install --target claude-code --no-gateway`."


def user_folder() -> Path:
    return installing.folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def _managed() -> list[Path]:
    """Strongest first: drop-in files override the main one, each in the order of their names."""
    drop_ins = sorted(_MANAGED_FOLDER.glob("managed-settings.d/[!.]*.json"), reverse=True)
    return [*drop_ins, _MANAGED_FOLDER / "managed-settings.json"]


def _settings_file(place: Place) -> Path:
    return place.folder / ("settings.json" if place.scope == "user" else "settings.local.json")


def settings_files(user: Path, project: Path | None) -> list[Path]:
    """Strongest first."""
    own = [project / ".claude" / name for name in ("settings.local.json", "settings.json")] if project else []
    return [*_managed(), *own, user / "settings.json"]


def _layers(place: Place, cwd: Path) -> list[Path]:
    """The settings files that apply in `cwd`."""
    if place.scope == "user":
        return settings_files(place.folder, cwd)
    return settings_files(user_folder(), place.project)


def _first(settings: Settings, files: list[Path], key: Key) -> tuple[Path | None, Any]:
    for file in files:
        # Claude Code ignores a file that it cannot parse.
        with contextlib.suppress(PiiError):
            if (value := value_at(settings.read(file, comments=False), key)) is not None:
                return file, value
    return None, None


def _variable(settings: Settings, files: list[Path], name: str) -> Any:
    file, value = _first(settings, files, ("env", name))
    return value if file else os.environ.get(name)


def _other_cloud(settings: Settings, files: list[Path]) -> Iterator[PiiError]:
    for name in clouds.switched_on(lambda name: _variable(settings, files, name)):
        yield PiiError(f"{name} sends requests around the gateway.", f"Unset it, or {_WITHOUT_GATEWAY}")


def _proxy_exemption(settings: Settings, file: Path, weaker: list[Path]) -> Iterator[SetValue]:
    """A list in the settings replaces the one that applied before, so it takes over that one's entries."""
    own = [settings.original(file, ("env", name)) for name in NO_PROXY_VARIABLES]
    lists = [
        mine or _variable(settings, weaker, name) for mine, name in zip(own, NO_PROXY_VARIABLES, strict=True)
    ]
    standing = value_at(settings.read(file), ("env", "no_proxy"))
    merged = proxy.with_gateway(*(lists if any(lists) else [standing]))
    for name in NO_PROXY_VARIABLES:
        yield SetValue(file, ("env", name), merged, proxy.without_gateway)


def _hidden_exemptions(settings: Settings, file: Path) -> tuple[str, ...]:
    listed = entries(value_at(settings.read(file), ("env", "no_proxy")))
    is_ours = settings.original(file, ("env", "no_proxy")) is None and listed not in ([], ["*"])
    if is_ours and set(entries(*map(os.environ.get, NO_PROXY_VARIABLES))).difference(listed):
        return ("Your shell's NO_PROXY has new entries. Claude Code gets them when you run `pii install`.",)
    return ()


def _notice_if_gone(place: Place, mod: Path) -> str:
    file = short(_settings_file(place))
    base_url = [] if place.direct else [f"{_BASE_URL[1]} in {file} (put back your own, if you had one)"]
    return installing.notice_if_gone(short(mod), f"the hooks that name {HOOK_MARKER} in {file}", *base_url)


def _how_to_run(event: str, command: list[str], notice: Path | None) -> dict[str, Any]:
    """On Windows a shell is slow to start, so only the prompt's hook takes one, to say when pii is gone."""
    if not launch.HOOKS_USE_POWERSHELL:
        return {"command": launch.hook_line(command, notice)}
    if event == "UserPromptSubmit":
        return {"command": launch.hook_line(command, notice), "shell": "powershell"}
    return {"command": command[0], "args": command[1:]}


class ClaudeCodeSetup(Setup):
    uses_gateway = True
    minds_proxies = True
    shared_keys = frozenset(("env", name) for name in NO_PROXY_VARIABLES)
    tested_version = "2.1.358"

    def folder(self, scope: Scope, project: Path) -> Path:
        return user_folder() if scope == "user" else project / ".claude"

    def reaches(self, project: Path, cwd: Path) -> bool:
        return project in (cwd, root_of(cwd))

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        file, mod = _settings_file(place), place.folder / "skills" / "pii"
        settings.read(file, comments=False)
        notice = _notice_if_gone(place, mod)
        yield from installing.kept_out_of_git(place, file, mod, place.folder / installing.NOTICE_FILE)
        yield from installing.copies(_MOD, mod, place, notice, "*")
        if not place.direct:
            weaker = _layers(place, place.project)[-2:] if place.scope == "project" else []
            yield from _proxy_exemption(settings, file, weaker)
            _, inherited = _first(settings, weaker, _BASE_URL)
            yield installing.route(settings, file, _BASE_URL, [inherited, os.environ.get(_BASE_URL[1])])
        events = _BLOCKS_ON_FAILURE | (_ONLY_WITHOUT_GATEWAY if place.direct else {})
        yield from installing.hooks(file, place, events, notice, _how_to_run)

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        if not place.direct:
            costs = coverage.WITH_GATEWAY.costs + _hidden_exemptions(settings, _settings_file(place))
            return replace(coverage.WITH_GATEWAY, costs=costs)
        if any(file.exists() for file in _managed()):
            return coverage.without_gateway(organisation=True)
        login = _layers(place, place.project)[-1].with_name(".credentials.json")
        _, plan = _first(settings, [login], ("claudeAiOauth", "subscriptionType"))
        if plan or os.environ.get("ANTHROPIC_API_KEY"):
            return coverage.without_gateway(organisation=plan in ("team", "enterprise"))
        return coverage.without_gateway(organisation=None)

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterator[PiiError]:
        settings.read(_settings_file(place), comments=False)
        layers = _layers(place, cwd)
        for switch, files in (("disableAllHooks", layers), ("allowManagedHooksOnly", _managed())):
            file, value = _first(settings, files, (switch,))
            if value:
                yield PiiError(f"`{switch}` in {file} switches off pii's hooks.", "Remove it.")
        if place.direct:
            file, enabled = _first(settings, layers, ("enabledPlugins", "pii@skills-dir"))
            if enabled is False:
                yield PiiError(f"`enabledPlugins` in {file} switches off pii's mod.", "Remove that entry.")
            return
        yield from _other_cloud(settings, layers)
        file, url = _first(settings, layers, _BASE_URL)
        if file and file != _settings_file(place) and not installing.is_gateway(url):
            way = _WITHOUT_GATEWAY if file in _managed() else "run `pii install --scope project` there."
            yield PiiError(f"{file} sets {_BASE_URL[1]}, which bypasses the gateway.", f"Remove it, or {way}")
        variables = {name: _variable(settings, layers, name) for name in PROXY_VARIABLES + NO_PROXY_VARIABLES}
        file, _ = _first(settings, layers, ("env", "no_proxy"))
        proxy.require_exemption(variables, None if file == _settings_file(place) else file)

    def transcripts(self, running_since: float | None) -> Transcripts:
        return find_transcripts(user_folder())
