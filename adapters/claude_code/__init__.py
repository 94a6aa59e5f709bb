"""Claude Code: the gateway masks and restores; settings hooks start, confirm and guard."""

from pii.core.calls import Switches, ToolKind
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
        **dict.fromkeys(_SCREEN, (ToolKind.SCREEN, "")),
        **dict.fromkeys(_MODEL, (ToolKind.MODEL, "")),
        "Read": (ToolKind.READ, "file_path"),
        "Grep": (ToolKind.READ, "path"),
        "Glob": (ToolKind.READ, "path"),
        "LSP": (ToolKind.READ, "filePath"),
        "Write": (ToolKind.WRITE, "file_path"),
        "Edit": (ToolKind.WRITE, "file_path"),
        "MultiEdit": (ToolKind.WRITE, "file_path"),
        "NotebookEdit": (ToolKind.WRITE, "notebook_path"),
        "Bash": (ToolKind.SHELL, "command"),
        "Monitor": (ToolKind.SHELL, "command"),
        "PowerShell": (ToolKind.POWERSHELL, "command"),
    },
    setup=on_demand("pii.adapters.claude_code.setup:ClaudeCodeSetup"),
    events=on_demand("pii.adapters.claude_code.events:ClaudeCodeEvents"),
    trial=on_demand("pii.adapters.claude_code.trial:ClaudeCodeTrial"),
)
