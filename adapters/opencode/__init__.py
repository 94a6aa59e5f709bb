"""OpenCode: one plugin wraps `fetch`, and restores and guards before each tool."""

from pii.core.calls import Switches, ToolKind
from pii.core.hosts import Host, on_demand

HOST = Host(
    name="opencode",
    title="OpenCode",
    switches=Switches(
        program="opencode",
        files=(
            *("opencode.json", "opencode.jsonc", "opencode/plugins/pii.js", ".opencode/plugins/pii.js"),
            *("opencode/pii-tui.js", ".opencode/pii-tui.js"),
        ),
        folder_variables={"OPENCODE_CONFIG_DIR": ".opencode"},
        flags=("--pure",),
        variables=("OPENCODE_PURE", "OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "PII_INSIDE_AGENT"),
        other_config=("AGENTS.md", ".opencode/*"),
    ),
    tools={
        "question": (ToolKind.SCREEN, ""),
        "todowrite": (ToolKind.SCREEN, ""),
        "task": (ToolKind.MODEL, ""),
        "skill": (ToolKind.MODEL, ""),
        "execute": (ToolKind.MODEL, ""),
        "invalid": (ToolKind.MODEL, ""),
        "read": (ToolKind.READ, "filePath"),
        "grep": (ToolKind.READ, "path"),
        "glob": (ToolKind.READ, "path"),
        "lsp": (ToolKind.READ, "filePath"),
        "write": (ToolKind.WRITE, "filePath"),
        "edit": (ToolKind.WRITE, "filePath"),
        "apply_patch": (ToolKind.PATCH, "patchText"),
        "bash": (ToolKind.SHELL, "command"),
    },
    setup=on_demand("pii.adapters.opencode.setup:OpenCodeSetup"),
    trial=on_demand("pii.adapters.opencode.trial:OpenCodeTrial"),
)
