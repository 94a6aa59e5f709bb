"""Codex: the gateway masks and restores text; trusted hooks restore and guard tool input."""

from pii.core.calls import Role, Switches, Tool, ToolKind
from pii.core.hosts import Host, on_demand

_AGENTS = (
    *("spawn_agent", "send_message", "send_input", "followup_task", "wait_agent", "close_agent"),
    *("interrupt_agent", "resume_agent", "list_agents"),
)
_MODEL = (
    *(prefix + name for name in _AGENTS for prefix in ("", "collaboration")),
    *("create_goal", "update_goal", "get_goal", "tool_search", "list_agent_models", "wait"),
)
_SCREEN = (
    *("update_plan", "request_user_input", "message_userrequest_user_input"),
    *("request_user_input_async", "send_message_to_user_async"),
)

HOST = Host(
    name="codex",
    title="Codex",
    switches=Switches(
        program="codex",
        files=(".codex/config.toml", ".codex/*.config.toml", ".codex/hooks.json", ".codex/.env"),
        folder_variables={"CODEX_HOME": ".codex"},
        flags=(
            "--ignore-user-config",
            "--dangerously-bypass-hook-trust",
            "openai_base_url=",
            "model_provider=",
            "features.hooks=",
        ),
        variables=("CODEX_HOME",),
        other_config=("AGENTS.md", ".codex/*"),
    ),
    tools={
        **dict.fromkeys(_MODEL, Tool(ToolKind.MODEL)),
        **dict.fromkeys(_SCREEN, Tool(ToolKind.SCREEN)),
        "view_image": Tool(ToolKind.READ, "path"),
        "apply_patch": Tool(ToolKind.PATCH, "command"),
        "Bash": Tool(ToolKind.SHELL, "command", {"workdir": Role.FOLDER}),
    },
    setup=on_demand("pii.adapters.codex.setup:CodexSetup"),
    events=on_demand("pii.adapters.codex.events:CodexEvents"),
    trial=on_demand("pii.adapters.codex.trial:CodexTrial"),
)
