"""Codex, offline."""

import base64
import json
import shlex
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import tomlkit

from pii.adapters.shared.trials import adding_patch, editing_patch, merge_json
from pii.core.trial import DUMMY_KEY, ScriptedCall, Site

_YEAR_2100 = 4_102_444_800
_FEATURES_OFF = ("daemon_auto_start", "daemon_updates", "plugins", "apps", "unbounded_connection_retries")


class CodexTrial:
    variants: tuple[str, ...] = ("chatgpt", "direct-tools", "own-provider")
    instructions_file = "AGENTS.md"
    ready_text = "for shortcuts"

    def prepare(self, site: Site) -> Mapping[str, str]:
        folder = site.home / ".codex"
        merge_json(folder / "auth.json", _chatgpt_login() if "chatgpt" in site.variants else _key_login())
        (folder / "config.toml").write_text(tomlkit.dumps(_config(site)), "utf-8")
        return {"CODEX_HOME": str(folder)}

    def add_mcp_server(self, site: Site, name: str, command: Sequence[str]) -> None:
        server = {
            "command": command[0],
            "args": list(command[1:]),
            "required": True,
            "default_tools_approval_mode": "approve",
        }
        with open(site.home / ".codex/config.toml", "a", encoding="utf-8") as config:
            config.write("\n" + tomlkit.dumps({"mcp_servers": {name: server}}))

    def headless(self, prompt: str, flags: Sequence[str], resume: bool) -> list[str]:
        return ["exec", *flags, *(["resume", "--last"] if resume else []), "--", prompt]

    def shell(self, site: Site, command: str) -> ScriptedCall:
        return _call(site, "exec_command", {"cmd": command, "login": False})

    def read(self, site: Site, path: str) -> ScriptedCall:
        return self.shell(site, shlex.join(["cat", path]))

    def write(self, site: Site, path: str, content: str) -> ScriptedCall:
        return _call(site, "apply_patch", adding_patch(path, content))

    def edit(self, site: Site, path: str, old: str, new: str) -> ScriptedCall:
        return _call(site, "apply_patch", editing_patch(path, old, new))

    def mcp(self, site: Site, server: str, tool: str, arguments: Mapping[str, Any]) -> ScriptedCall:
        if "direct-tools" in site.variants:
            return ScriptedCall(tool, arguments, namespace=f"mcp__{server}")
        return _call(site, f"mcp__{server}__{tool}", arguments)


def _call(site: Site, tool: str, arguments: Mapping[str, Any] | str) -> ScriptedCall:
    if "direct-tools" in site.variants:
        return ScriptedCall(tool, arguments)
    return ScriptedCall("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


def _config(site: Site) -> dict[str, Any]:
    config: dict[str, Any] = {
        "chatgpt_base_url": f"{site.provider_url}/account",
        "approval_policy": "never",
        "sandbox_mode": "workspace-write",
        "check_for_update_on_startup": False,
        "sandbox_workspace_write": {"network_access": True},
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
        "features": dict.fromkeys(_FEATURES_OFF, False),
        "projects": {str(site.project): {"trust_level": "trusted"}},
    }
    if "direct-tools" in site.variants:
        config["model"] = "gpt-5.5"
    url = f"{site.provider_url}/v1"
    if "own-provider" in site.variants:
        provider = {"name": "Scripted", "base_url": url, "requires_openai_auth": True}
        return {"model_provider": "scripted", **config, "model_providers": {"scripted": provider}}
    return {"openai_base_url": url, **config}


def _key_login() -> dict[str, Any]:
    return {"auth_mode": "apikey", "OPENAI_API_KEY": DUMMY_KEY}


def _chatgpt_login() -> dict[str, Any]:
    account = {"chatgpt_plan_type": "pro", "chatgpt_account_id": "account"}
    parts = ({"alg": "none"}, {"exp": _YEAR_2100, "https://api.openai.com/auth": account}, "unsigned")
    token = ".".join(
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts
    )
    tokens = {"id_token": token, "access_token": token, "refresh_token": DUMMY_KEY, "account_id": "account"}
    return {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": datetime.now(UTC).isoformat()}
