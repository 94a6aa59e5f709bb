"""OpenCode, offline."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pii.adapters.shared.trials import adding_patch, editing_patch, merge_json
from pii.core.trial import DUMMY_KEY, ScriptedCall, Site

# Each wire format's provider, model and base path.
_DEFAULT_FORMAT = ("anthropic", "claude-sonnet-4-5", "/v1")
_FORMATS = {
    "chat": ("scripted", "model", "/v1"),
    "responses": ("openai", "gpt-5.5", "/v1"),
    "gemini": ("google", "gemini-2.5-pro", "/v1beta"),
}
_OFFLINE = {
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
}


class OpenCodeTrial:
    variants: tuple[str, ...] = tuple(_FORMATS)
    instructions_file = "AGENTS.md"
    ready_text = "Ask anything"

    def prepare(self, site: Site) -> Mapping[str, str]:
        name, model, base_path = next((_FORMATS[variant] for variant in site.variants), _DEFAULT_FORMAT)
        provider = {
            "options": {"baseURL": site.provider_url + base_path, "apiKey": DUMMY_KEY},
            "models": {model: {}},
            **({"npm": "@ai-sdk/openai-compatible"} if "chat" in site.variants else {}),
        }
        settings = {
            "$schema": "https://opencode.ai/config.json",
            "autoupdate": False,
            "share": "disabled",
            "model": f"{name}/{model}",
            "enabled_providers": [name],
            "provider": {name: provider},
        }
        merge_json(_config_file(site), settings)
        skip_package_install(_config_file(site).parent)
        return _OFFLINE

    def add_mcp_server(self, site: Site, name: str, command: Sequence[str]) -> None:
        merge_json(_config_file(site), {"mcp": {name: {"type": "local", "command": command}}})

    def headless(self, prompt: str, flags: Sequence[str], resume: bool) -> list[str]:
        return ["run", prompt, *flags, *(["--continue"] if resume else [])]

    def shell(self, site: Site, command: str) -> ScriptedCall:
        return ScriptedCall("bash", {"command": command, "description": "Run a command"})

    def read(self, site: Site, path: str) -> ScriptedCall:
        return ScriptedCall("read", {"filePath": path})

    def write(self, site: Site, path: str, content: str) -> ScriptedCall:
        if "responses" in site.variants:
            return ScriptedCall("apply_patch", {"patchText": adding_patch(path, content)})
        return ScriptedCall("write", {"filePath": path, "content": content})

    def edit(self, site: Site, path: str, old: str, new: str) -> ScriptedCall:
        if "responses" in site.variants:
            return ScriptedCall("apply_patch", {"patchText": editing_patch(path, old, new)})
        return ScriptedCall("edit", {"filePath": path, "oldString": old, "newString": new})

    def mcp(self, site: Site, server: str, tool: str, arguments: Mapping[str, Any]) -> ScriptedCall:
        return ScriptedCall(f"{server}_{tool}", arguments)


def skip_package_install(config_folder: Path) -> None:
    """OpenCode installs its plugin types into each config folder, and loads no plugin until that ends."""
    (config_folder / "node_modules").mkdir(parents=True, exist_ok=True)
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    merge_json(config_folder / "package-lock.json", lock)


def _config_file(site: Site) -> Path:
    return site.home / ".config/opencode/opencode.json"
