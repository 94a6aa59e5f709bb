"""Pi: one extension wraps the provider, and restores and guards in `tool_call`."""

from pii.core.calls import Switches, ToolKind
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
        ),
        folder_variables={"PI_CODING_AGENT_DIR": ".pi/agent"},
        flags=("-ne", "--no-extensions", "--agent-dir"),
        variables=("PI_CODING_AGENT_DIR", "PII_INSIDE_AGENT"),
        other_config=("AGENTS.md", ".pi/*"),
    ),
    tools={
        **dict.fromkeys(("codemode", "tool_search"), (ToolKind.MODEL, "")),
        **dict.fromkeys(("read", "grep", "find", "ls"), (ToolKind.READ, "path")),
        "write": (ToolKind.WRITE, "path"),
        "edit": (ToolKind.WRITE, "path"),
        "bash": (ToolKind.SHELL, "command"),
        "powershell": (ToolKind.POWERSHELL, "command"),
    },
    setup=on_demand("pii.adapters.pi.setup:PiSetup"),
    trial=on_demand("pii.adapters.pi.trial:PiTrial"),
)
