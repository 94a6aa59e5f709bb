"""Pi, offline."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pii.adapters.shared.trials import merge_json
from pii.core.trial import DUMMY_KEY, ScriptedCall, Site

# Each wire format's name in Pi, and its base path.
_FORMATS = {
    "chat": ("openai-completions", "/v1"),
    "responses": ("openai-responses", "/v1"),
    "gemini": ("google-generative-ai", "/v1beta"),
}
_FOLDER = ".pi/agent"


class PiTrial:
    variants: tuple[str, ...] = (*_FORMATS, "code-mode")
    instructions_file = "AGENTS.md"
    ready_text = "%/"

    def prepare(self, site: Site) -> Mapping[str, str]:
        name, model = "anthropic", "claude-opus-5-5"
        provider: dict[str, Any] = {"baseUrl": site.provider_url, "apiKey": DUMMY_KEY}
        for variant in site.variants.intersection(_FORMATS):
            name, model = "scripted", "model"
            api, base_path = _FORMATS[variant]
            provider |= {"baseUrl": site.provider_url + base_path, "api": api, "models": [{"id": model}]}
        settings = {
            "defaultProvider": name,
            "defaultModel": model,
            "enableAnalytics": False,
            "cacheWarming": "off",
            # Lets even a short conversation be compacted.
            "compaction": {"keepRecentTokens": 1},
        }
        merge_json(site.home / _FOLDER / "models.json", {"providers": {name: provider}})
        merge_json(site.home / _FOLDER / "settings.json", settings)
        return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1"}

    def add_mcp_server(self, site: Site, name: str, command: Sequence[str]) -> None:
        exposure = "codemode" if "code-mode" in site.variants else "direct"
        server = {"command": command[0], "args": command[1:], "exposure": exposure}
        merge_json(site.home / _FOLDER / "mcp.json", {"mcpServers": {name: server}})

    def headless(self, prompt: str, flags: Sequence[str], resume: bool) -> list[str]:
        return [*(["--continue"] if resume else []), "-p", *flags, prompt]

    def shell(self, site: Site, command: str) -> ScriptedCall:
        return ScriptedCall("bash", {"command": command})

    def read(self, site: Site, path: str) -> ScriptedCall:
        return ScriptedCall("read", {"path": path})

    def write(self, site: Site, path: str, content: str) -> ScriptedCall:
        return ScriptedCall("write", {"path": path, "content": content})

    def edit(self, site: Site, path: str, old: str, new: str) -> ScriptedCall:
        return ScriptedCall("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]})

    def mcp(self, site: Site, server: str, tool: str, arguments: Mapping[str, Any]) -> ScriptedCall:
        name = f"mcp__{server}__{tool}"
        if "code-mode" in site.variants:
            return ScriptedCall("codemode", {"code": f"text(await tools.{name}({json.dumps(arguments)}))"})
        return ScriptedCall(name, arguments)
