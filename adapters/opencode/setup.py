"""Installs into OpenCode: two plugins, and a lock that stops every provider while the server's is not loaded.

The lock is `enabled_providers = [LOCK, ...]`, with each provider that the user had enabled behind `HELD`.
The plugin's `config` hook takes `LOCK` out and `HELD` off, and deletes a list that this leaves empty.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pii.adapters.opencode.transcripts import find_transcripts
from pii.adapters.shared import installing
from pii.core.errors import PiiError
from pii.core.setup import AddItem, Coverage, Edit, Place, Scope, Settings, Setup, SetValue, Transcripts
from pii.core.system.paths import short

LOCK = "pii-plugin-not-loaded"
HELD = "pii:"
_PROVIDERS = "enabled_providers"
_TUI_PLUGIN = "pii-tui.js"
_SCHEMA = "https://opencode.ai/config.json"


def _global_folder() -> Path:
    return installing.folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"


def _configs(*folders: Path) -> list[Path]:
    """Strongest first."""
    return [folder / name for folder in folders for name in ("opencode.jsonc", "opencode.json")]


def _unlocked(providers: Any) -> Any:
    if not isinstance(providers, list) or LOCK not in providers:
        return providers
    return [str(name).removeprefix(HELD) for name in providers if name != LOCK] or None


def _lock_file(place: Place, settings: Settings) -> Path:
    commented, plain = _configs(place.folder)
    with_list = [file for file in (commented, plain) if _PROVIDERS in settings.read(file)]
    if place.scope == "project":
        # `opencode.json` is usually shared through git, and the lock would shut out everyone else.
        return commented
    return with_list[0] if with_list else commented if commented.exists() else plain


def _tui_config(place: Place) -> Path:
    commented = place.folder / "tui.jsonc"
    return commented if place.scope == "project" or commented.exists() else place.folder / "tui.json"


class OpenCodeSetup(Setup):
    tested_version = "1.19.5"

    def folder(self, scope: Scope, project: Path) -> Path:
        if scope == "project":
            return project / ".opencode"
        return installing.folder_from("OPENCODE_CONFIG_DIR", _global_folder())

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        plugin, config = place.folder / "plugins" / "pii.js", _lock_file(place, settings)
        # Outside `plugins`, from which the server would load it.
        tui_plugin, tui_config = place.folder / _TUI_PLUGIN, _tui_config(place)
        yield from installing.kept_out_of_git(place, config, tui_config)
        yield from installing.shim(
            place,
            Path(__file__).parent,
            {plugin: "plugin.js", tui_plugin: "tui.js"},
            f"{_TUI_PLUGIN} in {short(tui_config)}",
            f"{_PROVIDERS} in {short(config)} (keep any names behind `{HELD}`)",
        )
        yield AddItem(tui_config, ("plugin",), f"./{_TUI_PLUGIN}", _TUI_PLUGIN)
        if settings.original(config, ("$schema",)) is None:
            # OpenCode would add it by itself, and uninstall could then not give the file back as it was.
            yield SetValue(config, ("$schema",), _SCHEMA)
        weaker = [place.project] if place.scope == "project" else []
        layers = [*_configs(place.folder, *weaker, _global_folder()), _global_folder() / "config.json"]
        lists = (_unlocked(settings.original(file, (_PROVIDERS,))) for file in layers)
        enabled = next((found for found in lists if isinstance(found, list)), [])
        yield SetValue(config, (_PROVIDERS,), [LOCK, *(f"{HELD}{name}" for name in enabled)], _unlocked)

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        return Coverage(
            covers="every request to the model",
            uncovered=(
                "shared sessions, which upload the stored history",
                "the server's /api/session routes under --pure, which the lock does not stop",
            ),
            costs=(
                "Without the plugin (--pure), OpenCode finds no provider: that is pii's lock.",
                "Signed requests (Bedrock without an API key) and providers with their own SDK are refused.",
            ),
            steps=("Restart any OpenCode that is running.",),
        )

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterator[PiiError]:
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield PiiError("OPENCODE_PURE keeps OpenCode from loading pii's plugin.", "Unset it.")
        for file in _configs(cwd / ".opencode", cwd) if place.scope == "user" else ():
            providers = settings.read(file).get(_PROVIDERS)
            if isinstance(providers, list) and LOCK in providers:
                return
            if providers is not None:
                yield PiiError(
                    f"`{_PROVIDERS}` in {file} overrides the lock, so a skipped plugin would go unnoticed.",
                    "Run `pii install --target opencode --scope project` there.",
                )

    def transcripts(self, running_since: float | None) -> Transcripts:
        return find_transcripts(running_since)
