"""Claude Code: the gateway masks and restores; settings hooks start, confirm and guard."""

from pii.core.calls import Role, Switches, Tool, ToolKind
from pii.core.hosts import Host, on_demand

# Its prompts reach the hooks as if the user had typed them.
SCHEDULE_FILE = ".claude/scheduled_tasks.json"

_SCREEN = (
    "AskUserQuestion",
    "TodoWrite",
    "TaskCreate",
    "TaskUpdate",
    "EnterPlanMode",
    "ExitPlanMode",
    "ReportFindings",
)
_MODEL = (
    *("Agent", "Task", "SendMessage", "Skill", "ToolSearch", "Workflow", "TaskOutput", "TaskStop"),
    *("TaskGet", "TaskList", "CronCreate", "CronDelete", "ListAgents", "CronList", "ScheduleWakeup"),
)

HOST = Host(
    name="claude-code",
    title="Claude Code",
    switches=Switches(
        program="claude",
        files=(".claude/settings*.json", ".claude/skills/pii", "managed-settings.json", SCHEDULE_FILE),
        folder_variables={"CLAUDE_CONFIG_DIR": ".claude"},
        flags=("--bare", "--safe-mode", "--restricted", "--setting-sources", "--settings"),
        variables=("ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR"),
        other_config=("CLAUDE.md", "CLAUDE.local.md", ".mcp.json", ".claude.json", ".claude/*"),
    ),
    tools={
        **dict.fromkeys(_SCREEN, Tool(ToolKind.SCREEN)),
        **dict.fromkeys(_MODEL, Tool(ToolKind.MODEL)),
        "Read": Tool(ToolKind.READ, "file_path"),
        "Grep": Tool(ToolKind.READ, "path", {"pattern": Role.REGEX, "glob": Role.GLOB}),
        "Glob": Tool(ToolKind.READ, "path", {"pattern": Role.GLOB}),
        "LSP": Tool(ToolKind.READ, "filePath"),
        "Write": Tool(ToolKind.WRITE, "file_path"),
        "Edit": Tool(ToolKind.WRITE, "file_path", {"old_string": Role.REPLACED}),
        "MultiEdit": Tool(ToolKind.WRITE, "file_path", {"old_string": Role.REPLACED}),
        "NotebookEdit": Tool(ToolKind.WRITE, "notebook_path", {"new_source": Role.CELL}),
        "WebFetch": Tool(ToolKind.OUTBOUND, roles={"url": Role.URL}),
        "Bash": Tool(ToolKind.SHELL, "command"),
        "Monitor": Tool(ToolKind.SHELL, "command"),
        "PowerShell": Tool(ToolKind.POWERSHELL, "command"),
    },
    setup=on_demand("pii.adapters.claude_code.setup:ClaudeCodeSetup"),
    events=on_demand("pii.adapters.claude_code.events:ClaudeCodeEvents"),
    trial=on_demand("pii.adapters.claude_code.trial:ClaudeCodeTrial"),
)
