"""What pii covers in Codex, with the gateway and without it."""

from pii.core.setup import Coverage

_STEPS = ("Restart any Codex that is running. pii marked its own hooks as trusted, and no others.",)

WITH_GATEWAY = Coverage(
    covers="every request to the model",
    costs=("Codex talks over HTTP in place of WebSockets.",),
    uncovered=("runs with --ignore-user-config, --oss or --cloud, or with a base URL given through -c",),
    steps=_STEPS,
)

WITHOUT_GATEWAY = Coverage(
    covers="prompts (blocked, not masked) and the results of finished commands and MCP calls",
    uncovered=(
        "AGENTS.md, the skill list and MCP server instructions",
        "the working folder and the git remote",
        "MCP errors, failed patches and output of commands that are still running",
        "output of !commands",
        "pictures attached to a prompt",
        "web search and image generation",
    ),
    costs=("A masked result reaches the model as a tool error. Codex's own transcript keeps the raw text.",),
    steps=_STEPS,
)
