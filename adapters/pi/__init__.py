"""Pi: one extension wraps the provider, and restores and guards in `tool_call`."""

from pii.core.calls import Role, Switches, Tool, ToolKind
from pii.core.hosts import Host, on_demand

HOST = Host(
    name="pi",
    title="Pi",
    switches=Switches(
        program="pi",
        files=(
            ".pi/agent/extensions/pii.js",
            ".pi/agent/settings.json",
            ".pi/extensions/pii.js",
            ".pi/settings.json",
            *(".pi/agent/pii", ".pi/pii"),
        ),
        folder_variables={"PI_CODING_AGENT_DIR": ".pi/agent"},
        flags=("-ne", "--no-extensions", "--agent-dir"),
        variables=("PI_CODING_AGENT_DIR", "PII_INSIDE_AGENT"),
        other_config=("AGENTS.md", ".pi/*"),
    ),
    tools={
        **dict.fromkeys(("codemode", "tool_search"), Tool(ToolKind.MODEL)),
        **dict.fromkeys(("read", "ls"), Tool(ToolKind.READ, "path")),
        "grep": Tool(
            ToolKind.READ, "path", {"pattern": Role.REGEX, "literal": Role.IS_LITERAL, "glob": Role.GLOB}
        ),
        "find": Tool(ToolKind.READ, "path", {"pattern": Role.GLOB}),
        "write": Tool(ToolKind.WRITE, "path", {"path": Role.MENTION}),
        "edit": Tool(ToolKind.WRITE, "path", {"path": Role.MENTION, "oldText": Role.REPLACED}),
        "bash": Tool(ToolKind.SHELL, "command"),
        "powershell": Tool(ToolKind.POWERSHELL, "command"),
    },
    setup=on_demand("pii.adapters.pi.setup:PiSetup"),
    trial=on_demand("pii.adapters.pi.trial:PiTrial"),
)
