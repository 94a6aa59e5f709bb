"""The commands that show and change the policy, for `pii policy` and `/pii` alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pii.core.errors import PiiError, unknown_name
from pii.core.policy import CATEGORIES, DEFAULT_LEVELS, LEVELS, MODES, PRESETS
from pii.core.policy.source import PolicyEdit, PolicySource, reset, set_modes, use_preset

MODE_COMMANDS = {"mask": "mask", "allow": "off", "ask": "ask"}
CHANGING_COMMANDS = ("preset", *MODE_COMMANDS, "reset", "trust")

_MODE_TITLES = {"mask": "Masked", "ask": "Asked about", "off": "Readable"}


class CommandResult(NamedTuple):
    text: str
    needs_yes: bool = False
    """Nothing has changed yet, and `text` is the question."""


def change_policy(
    policies: PolicySource, cwd: Path | None, command: str, words: Sequence[str], confirmed: bool
) -> CommandResult:
    if command == "trust":
        return _trust(policies, cwd, confirmed)
    change, done = _change(command, words)
    if command == "reset" and (kept := policies.set_aside_if_broken()):
        done += f" The file that could not be read is kept as {kept}."
    if not confirmed and (loosened := policies.loosening(change)):
        return CommandResult(f"This loosens {_listed(loosened)}. Go on?", needs_yes=True)
    policies.apply(change)
    return CommandResult(done)


def describe_policy(policies: PolicySource, cwd: Path | None) -> str:
    in_force = policies.current(cwd)
    policy = in_force.policy
    lines = [f"Preset: {policy.preset}. Detector: {policy.detector}. Vault: {policy.vault}."]
    for mode in reversed(MODES):
        if names := [name for name in CATEGORIES if policy.mode(name) == mode]:
            lines.append(f"{_MODE_TITLES[mode]}: {', '.join(names)}")
    by_level = {level: [rule for rule in DEFAULT_LEVELS if policy.level(rule) == level] for level in LEVELS}
    lines.append("Guard: " + "; ".join(f"{level} {', '.join(r)}" for level, r in by_level.items() if r))
    if in_force.pending:
        lines.append(f"Looser in a file, and not in force until `trust`: {_listed(in_force.pending)}")
    lines.append(f"Always and never rules: {len(in_force.rules)}")
    return "\n".join(lines)


def _change(command: str, words: Sequence[str]) -> tuple[PolicyEdit, str]:
    if command == "reset":
        return reset, "The policy is back to its defaults."
    if not words:
        raise PiiError(f"`{command}` needs a name.", "See `help`.")
    kind, known = ("preset", PRESETS) if command == "preset" else ("category", CATEGORIES)
    names = " ".join(words).lower().replace(",", " ").split()
    for name in names:
        if name not in known:
            raise unknown_name(kind, name, known)
    if command == "preset":
        return use_preset(names[0]), f"The preset is now `{names[0]}`."
    mode = MODE_COMMANDS[command]
    return set_modes(names, mode), f"{_MODE_TITLES[mode]} from now on: {', '.join(names)}."


def _trust(policies: PolicySource, cwd: Path | None, confirmed: bool) -> CommandResult:
    if not confirmed and (pending := policies.current(cwd).pending):
        return CommandResult(f"The edited files loosen {_listed(pending)}. Accept that?", needs_yes=True)
    policies.trust(cwd)
    return CommandResult("The policy files are accepted as they stand.")


def _listed(keys: Sequence[str]) -> str:
    return ", ".join(key.removeprefix("categories.") for key in keys)
