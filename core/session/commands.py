"""`/pii` and its commands. Hosts only draw the answers. Call this with nothing but what the user typed."""

import subprocess
import time
from collections.abc import Callable
from typing import NamedTuple

from pii.core.errors import PiiError, unknown_name
from pii.core.guard.question import printable
from pii.core.policy import CATEGORIES, PRESETS
from pii.core.policy.commands import CHANGING_COMMANDS, MODE_COMMANDS, change_policy, describe_policy
from pii.core.session import consent, rules
from pii.core.session.session import LONGEST_PAUSE_MINUTES, Session
from pii.core.session.state import counts_by_category, state_of
from pii.core.spans import with_category_marks
from pii.core.store.conversations import Scope
from pii.core.system.launch import pii_command

YES = "--yes"
_DEFAULT_PAUSE_MINUTES = 15
_HELP = {
    "status": "counts, releases and each category's mode",
    "doctor": "check everything, with a fix for each failure",
    "try TEXT": "show what would be masked; nothing is sent or stored",
    "preset NAME": ", ".join(PRESETS),
    "mask CATEGORY...": "hide these from the model",
    "allow CATEGORY...": "leave these readable",
    "ask CATEGORY...": "ask about these in your own prompts",
    "never VALUE": "never mask this value",
    "always VALUE": "always mask this value",
    "reset": "go back to the default policy",
    "trust": "accept an edited config or .pii.toml",
    "pause [MINUTES]": "stop masking in this conversation",
    "resume": "mask again",
    "allow once": "let the last call that needed a yes through",
    "allow conversation": "the same, each time in this conversation",
    "allow project": "always allow its host or program in this project",
    "allow none": "take back every yes in this conversation and project",
    "help": "this list",
}
_SCOPES: dict[str, Scope] = {"once": "once", "conversation": "conversation", "project": "project"}
_SCOPES["always"] = "conversation"  # The first release's word must not come to allow more than it did.
_MENU = ("status", "doctor", "try", "preset", "mask", "allow", "ask", "reset", "pause", "resume", "help")


class Choice(NamedTuple):
    label: str
    command: str
    """What to run when it is picked. If empty, nothing."""


class Answer(NamedTuple):
    text: str
    choices: tuple[Choice, ...] = ()
    completes: str = ""
    """A command that lacks only a text, which a host may ask for."""

    def as_typed(self) -> str:
        """For a host that can draw no menu."""
        ways = [f"  pii: {choice.command}" for choice in self.choices if choice.command]
        return "\n".join([self.text, "Type:", *ways]) if ways else self.text


def run_command(session: Session, line: str) -> Answer:
    name, _, rest = line.strip().partition(" ")
    name = name.lower()
    yeses = 0
    while rest.endswith(YES):
        rest, yeses = rest.removesuffix(YES).rstrip(), yeses + 1
    rest, confirmed = rest.strip(), bool(yeses)
    try:
        if name == "allow" and rest in (*_SCOPES, "none"):
            return _allow_call(session, rest)
        if name in CHANGING_COMMANDS:
            return _change(session, name, rest, confirmed)
        if name in rules.COMMANDS:
            outcome = rules.change(session, name, rest, yeses)
            again = " ".join([name, rest, *[YES] * yeses])
            return _confirm(outcome.text, again) if outcome.needs_yes else Answer(outcome.text)
        if name == "pause":
            return _pause(session, rest, confirmed)
        if name not in _PLAIN_COMMANDS:
            raise unknown_name("command", name, {usage.split()[0] for usage in _HELP})
        return _PLAIN_COMMANDS[name](session, rest)
    except PiiError as error:
        return Answer(str(error))


def _confirm(text: str, command: str) -> Answer:
    return Answer(text, (Choice("No", ""), Choice("Yes", f"{command} {YES}")))


def _change(session: Session, name: str, rest: str, confirmed: bool) -> Answer:
    if name == "preset" and not rest:
        return Answer("Which preset?", tuple(Choice(preset, f"preset {preset}") for preset in PRESETS))
    if name in MODE_COMMANDS and not rest:
        others = [category for category in CATEGORIES if session.policy.mode(category) != MODE_COMMANDS[name]]
        return Answer(
            f"Which category to {name}?", tuple(Choice(other, f"{name} {other}") for other in others)
        )
    outcome = change_policy(session.policies, session.cwd, name, rest.split(), confirmed)
    return _confirm(outcome.text, f"{name} {rest}".strip()) if outcome.needs_yes else Answer(outcome.text)


def _pause(session: Session, rest: str, confirmed: bool) -> Answer:
    written = rest.removesuffix("m") or str(_DEFAULT_PAUSE_MINUTES)
    if not written.isdecimal() or not 0 < (minutes := int(written)) <= LONGEST_PAUSE_MINUTES:
        raise PiiError(f"A pause lasts 1 to {LONGEST_PAUSE_MINUTES} minutes.", "Try `pause 15`.")
    if not confirmed:
        return _confirm(
            f"Send this conversation's new text unmasked for {minutes} minutes?", f"pause {minutes}"
        )
    session.update(lambda now: now._replace(paused_until=time.time() + 60 * minutes))
    session.audit.paused(minutes)
    return Answer(f"🔓 Masking is paused in this conversation for {minutes} minutes. The guard stays on.")


def _allow_call(session: Session, how_long: str) -> Answer:
    if how_long == "none":
        consent.withdraw(session)
        return Answer("Every yes in this conversation and this project is taken back.")
    if session.conversation.waiting is None:
        return Answer("No refused call is waiting in this conversation.")
    (needed, question), scope = session.conversation.waiting, _SCOPES[how_long]
    if scope not in (scopes := consent.scopes_for(needed)):
        choices = tuple(Choice(f"Allow {other}", f"allow {other}") for other in scopes)
        return Answer(f"This call cannot be allowed for a whole {scope}.\n{question}", choices)
    consent.give(session, needed, scope)
    session.update(lambda now: now._replace(waiting=None))
    reach = {
        "once": "once",
        "project": f"for {printable(needed.destination)} in this project, whatever the values",
    }
    return Answer(
        f"Allowed {reach.get(scope, 'for this conversation')}. Ask the agent to try again.\n{question}"
    )


def _menu(session: Session, _: str) -> Answer:
    return Answer(f"pii {state_of(session).line}", tuple(Choice(name, name) for name in _MENU))


def _status(session: Session, _: str) -> Answer:
    state = state_of(session)
    lines = [
        f"{state.line} {state.detail}".strip(),
        f"Masked in this conversation: {counts_by_category(session) or 'nothing yet'}",
        *(session.conversation.releases or ["Released: nothing"]),
        describe_policy(session.policies, session.cwd),
    ]
    return Answer("\n".join(lines))


def _doctor(session: Session, _: str) -> Answer:
    report = subprocess.run(pii_command("doctor"), cwd=session.cwd, capture_output=True, text=True)
    return Answer((report.stdout + report.stderr).strip())


def _try(session: Session, text: str) -> Answer:
    if not text:
        return Answer("Give it some text: try my number is +44 7700 900123", completes="try")
    if spans := session.preview(text):
        return Answer(f"The model would see: {with_category_marks(text, spans)}")
    return Answer("Nothing in that would be masked.")


def _resume(session: Session, _: str) -> Answer:
    if session.paused:
        session.audit.paused(0)
    session.update(lambda now: now._replace(paused_until=0, erased=False))
    return Answer("🔒 Masking is on.")


def _help(session: Session, _: str) -> Answer:
    lines = [f"{usage:<20}{meaning}" for usage, meaning in _HELP.items()]
    return Answer("\n".join([*lines, "Start a prompt with `pii!` to send it as it is."]))


_PLAIN_COMMANDS: dict[str, Callable[[Session, str], Answer]] = {
    "": _menu,
    "status": _status,
    "doctor": _doctor,
    "try": _try,
    "resume": _resume,
    "help": _help,
}
