"""The variables that send Claude Code to a cloud's own address, whatever its base URL says."""

from collections.abc import Callable

_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
# Claude Code takes any other value for off.
_ON = ("1", "true", "yes", "on")


def switched_on(value_of: Callable[[str], object]) -> list[str]:
    names = (f"CLAUDE_CODE_USE_{cloud}" for cloud in _CLOUDS)
    return [name for name in names if str(value_of(name)).strip().lower() in _ON]
