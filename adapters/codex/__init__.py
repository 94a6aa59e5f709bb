"""Codex: the gateway masks and restores text; trusted hooks restore and guard tool input."""

from pii.core.calls import Switches, ToolKind
from pii.core.hosts import Host, on_demand

_MODEL = ("spawn_agent", "send_message", "send_input", "followup_task", "wait_agent", "close_agent")

HOST = Host(
    name="codex",
    title="Codex",
    switches=Switches(
        program="codex",
        files=(".codex/config.toml", ".codex/*.config.toml", ".codex/hooks.json"),
        folder_variables={"CODEX_HOME": ".codex"},
        flags=(
            "--ignore-user-config",
            "--dangerously-bypass-hook-trust",
            "openai_base_url=",
            "features.hooks=",
        ),
        variables=("CODEX_HOME",),
        other_config=("AGENTS.md", ".codex/*"),
    ),
    tools={
        **{prefix + name: (ToolKind.MODEL, "") for name in _MODEL for prefix in ("", "collaboration")},
        "update_plan": (ToolKind.SCREEN, ""),
        "request_user_input": (ToolKind.SCREEN, ""),
        "view_image": (ToolKind.READ, "path"),
        "apply_patch": (ToolKind.PATCH, "command"),
        "Bash": (ToolKind.SHELL, "command"),
    },
    setup=on_demand("pii.adapters.codex.setup:CodexSetup"),
    events=on_demand("pii.adapters.codex.events:CodexEvents"),
    trial=on_demand("pii.adapters.codex.trial:CodexTrial"),
)
