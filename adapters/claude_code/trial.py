"""Claude Code, offline."""

from collections.abc import Mapping, Sequence
from typing import Any

from pii.adapters.shared.trials import merge_json
from pii.core.trial import DUMMY_KEY, ScriptedCall, Site

_PLANS = ("max", "team")
_YEAR_2100_MS = 4_102_444_800_000
# Naming Grep is also what puts it in the tool list.
_NO_QUESTIONS = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Grep,WebFetch")
_OFFLINE = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
    "CLAUDE_CODE_MAX_RETRIES": "2",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_TELEMETRY": "1",
}


class ClaudeCodeTrial:
    variants: tuple[str, ...] = _PLANS
    instructions_file = "CLAUDE.md"
    ready_text = "shift+tab to cycle"

    def prepare(self, site: Site) -> Mapping[str, str]:
        folder = site.home / ".claude"
        merge_json(folder / "settings.json", {"env": {"ANTHROPIC_BASE_URL": site.provider_url}})
        first_run_done = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]], "rejected": []},
            "projects": {str(site.project): {"hasTrustDialogAccepted": True}},
        }
        merge_json(folder / ".claude.json", first_run_done)
        # With a folder of its own, Claude Code also leaves the user's entry in the macOS keychain alone.
        variables = {**_OFFLINE, "CLAUDE_CONFIG_DIR": str(folder)}
        for plan in site.variants.intersection(_PLANS):
            merge_json(folder / ".credentials.json", _subscription(plan))
            return variables
        return {**variables, "ANTHROPIC_API_KEY": DUMMY_KEY}

    def add_mcp_server(self, site: Site, name: str, command: Sequence[str]) -> None:
        server = {"type": "stdio", "command": command[0], "args": command[1:]}
        merge_json(site.home / ".claude/.claude.json", {"mcpServers": {name: server}})
        merge_json(site.home / ".claude/settings.json", {"permissions": {"allow": [f"mcp__{name}"]}})

    def headless(self, prompt: str, flags: Sequence[str], resume: bool) -> list[str]:
        mode = () if "--permission-mode" in flags else _NO_QUESTIONS
        return ["-p", prompt, *mode, *flags, *(["--continue"] if resume else [])]

    def shell(self, site: Site, command: str) -> ScriptedCall:
        return ScriptedCall("Bash", {"command": command, "description": "Run a command"})

    def read(self, site: Site, path: str) -> ScriptedCall:
        return ScriptedCall("Read", {"file_path": path})

    def write(self, site: Site, path: str, content: str) -> ScriptedCall:
        return ScriptedCall("Write", {"file_path": path, "content": content})

    def edit(self, site: Site, path: str, old: str, new: str) -> ScriptedCall:
        return ScriptedCall("Edit", {"file_path": path, "old_string": old, "new_string": new})

    def mcp(self, site: Site, server: str, tool: str, arguments: Mapping[str, Any]) -> ScriptedCall:
        return ScriptedCall(f"mcp__{server}__{tool}", arguments)


def _subscription(plan: str) -> dict[str, Any]:
    login = {
        "accessToken": DUMMY_KEY,
        "refreshToken": DUMMY_KEY,
        "expiresAt": _YEAR_2100_MS,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": plan,
    }
    return {"claudeAiOauth": login}
