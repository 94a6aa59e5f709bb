"""Reads from Codex's settings whether the hook that restores tool input will run."""

import json
import tomllib
from pathlib import Path
from typing import Any

from pii.adapters.codex import trust
from pii.adapters.codex.setup import user_folder
from pii.core.events import Hook
from pii.core.setup import value_at


def codex_home(hook: Hook) -> Path:
    """The service may have started without the variable that moved it."""
    transcript = Path(hook.payload.get("transcript_path") or "")
    return next((folder.parent for folder in transcript.parents if folder.name == "sessions"), user_folder())


def tool_hook_is_off(home: Path) -> bool:
    """Each hook has its own switch and its own trust, so one can run while another does not."""
    file, config = home / "hooks.json", read_settings(home / "config.toml")
    standings = {
        hook.event: _standing(hook, value_at(config, ("hooks", "state", hook.key(file))) or {})
        for hook in trust.hooks_in(read_settings(file))
        if hook.is_ours
    }
    # By comparison, since another release of Codex may hash differently.
    return standings.get("pre_tool_use", 0) < standings.get("user_prompt_submit", 0)


def hooks_are_on(home: Path, cwd: Path) -> bool:
    configs = [home / "config.toml", *(folder / ".codex/config.toml" for folder in (cwd, *cwd.parents))]
    switched_off = any(value_at(read_settings(config), ("features", "hooks")) is False for config in configs)
    return not switched_off and not tool_hook_is_off(home)


def _standing(hook: trust.HookEntry, state: Any) -> int:
    """From 0, switched off, to 3, trusted under the hash that we expect."""
    if state.get("enabled") is False:
        return 0
    return 1 + ("trusted_hash" in state) + bool(state.get("trusted_hash") == hook.digest())


def read_settings(file: Path) -> dict[str, Any]:
    """Codex itself reports a file that it cannot read."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        return dict(json.loads(text) if file.suffix == ".json" else tomllib.loads(text))
    except (OSError, ValueError):
        return {}
