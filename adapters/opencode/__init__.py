"""OpenCode: one plugin wraps `fetch`, and restores and guards before each tool."""

from pii.core.calls import Role, Switches, Tool, ToolKind
from pii.core.hosts import Host, on_demand

HOST = Host(
    name="opencode",
    title="OpenCode",
    switches=Switches(
        program="opencode",
        files=(
            *("opencode.json", "opencode.jsonc", "opencode/plugins/pii.js", ".opencode/plugins/pii.js"),
            *("opencode/pii-tui.js", ".opencode/pii-tui.js", "opencode/pii", ".opencode/pii"),
        ),
        folder_variables={"OPENCODE_CONFIG_DIR": ".opencode"},
        flags=("--pure",),
        variables=("OPENCODE_PURE", "OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "PII_INSIDE_AGENT"),
        other_config=("AGENTS.md", ".opencode/*"),
    ),
    tools={
        "question": Tool(ToolKind.SCREEN),
        "todowrite": Tool(ToolKind.SCREEN),
        "task": Tool(ToolKind.MODEL),
        "skill": Tool(ToolKind.MODEL),
        "execute": Tool(ToolKind.MODEL),
        "invalid": Tool(ToolKind.MODEL),
        "read": Tool(ToolKind.READ, "filePath"),
        "grep": Tool(ToolKind.READ, "path", {"pattern": Role.REGEX, "include": Role.GLOB}),
        "glob": Tool(ToolKind.READ, "path", {"pattern": Role.GLOB}),
        "lsp": Tool(ToolKind.READ, "filePath"),
        "write": Tool(ToolKind.WRITE, "filePath"),
        "edit": Tool(ToolKind.WRITE, "filePath", {"oldString": Role.REPLACED}),
        "apply_patch": Tool(ToolKind.PATCH, "patchText"),
        "webfetch": Tool(ToolKind.OUTBOUND, roles={"url": Role.URL}),
        "bash": Tool(ToolKind.SHELL, "command", {"workdir": Role.FOLDER}),
    },
    setup=on_demand("pii.adapters.opencode.setup:OpenCodeSetup"),
    trial=on_demand("pii.adapters.opencode.trial:OpenCodeTrial"),
)
