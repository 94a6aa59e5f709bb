"""`/pii` and its commands. Hosts only draw the answers. Call this with nothing but what the user typed."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pii.core.errors import PiiError, unknown_name
from pii.core.guard.question import printable
from pii.core.policy import CATEGORIES
from pii.core.policy.commands import CHANGING_COMMANDS, MODE_COMMANDS, change_policy, describe_policy
from pii.core.session import consent, lists, rules
from pii.core.session.answers import TYPED_ROWS, YES, Answer, Choice, confirmation
from pii.core.session.preview import would_mask
from pii.core.session.session import LONGEST_PAUSE_MINUTES, Session
from pii.core.session.state import counts_by_category, state_of
from pii.core.spans import with_category_marks
from pii.core.store.conversations import Scope
from pii.core.system.launch import pii_command

_DEFAULT_PAUSE_MINUTES = 15
_MENU = {
    "find": "search what was masked here",
    "never": "let models read a value",
    "always": "always mask a value",
    "rules": "see or undo your always and never rules",
    "try": "show what would be masked in a text",
    "pause": "stop masking in this conversation for a while",
    "resume": "end a pause",
    "status": "show counts, releases and the policy",
    "mask": "hide a category from the model",
    "allow": "leave a category readable",
    "ask": "ask about a category in your prompts",
    "preset": "mask only secrets, the usual, or everything",
    "reset": "go back to the default policy",
    "trust": "accept an edited config or .pii.toml",
    "doctor": "check everything, and name each fix",
    "help": "show how to type these commands",
}
# Of a terminal of 80 by 24, the tightest hosts leave 13 rows and 70 columns.
_HELP = """\
find TEXT                search what was masked here
never|always VALUE       let models read a value, or always mask it
rules, undo VALUE        see those rules, or take one back
try TEXT                 show what would be masked; nothing is sent
pause [MINUTES], resume  stop masking in this conversation, or go on
mask|allow|ask CATEGORY  hide it, leave it readable, or ask first
preset NAME, reset       secrets, agent or all; or the defaults
trust                    accept an edited config or .pii.toml
status, doctor           counts and policy; a check with fixes
allow once|conversation|project|none   answer for a refused call
Start a prompt with `pii!` to send it as it is."""
_PRESETS = {
    "secrets": "only keys, passwords and your own rules",
    "agent": "also names, contacts and id numbers (default)",
    "all": "also dates, organisations, jobs and health",
}
_ASKS_FOR = {
    "find": "Which value, category or source? For example: find customers.csv",
    "never": "Which value may models read? For example: never Winston",
    "always": "Which value must be masked? For example: always Project Tern",
    "undo": "Whose rule? For example: undo Winston",
    "try": "Give it some text: try my number is +44 7700 900123",
}
_SCOPES: dict[str, Scope] = {"once": "once", "conversation": "conversation", "project": "project"}
_SCOPES["always"] = "conversation"  # The first release's word must not come to allow more than it did.


@dataclass(repr=False)
class _LastList:
    """A typed number means the row that the user saw, whatever was masked since."""

    choices: tuple[Choice, ...] = ()
    printed: int = 0


def run_command(session: Session, line: str) -> Answer:
    last = session.live.of(_LastList)
    if (number := line.strip()).isdecimal():
        picked = [it.command for it in last.choices if it.label.lstrip().startswith(f"{number}.")]
        if not picked:
            return Answer("The last list has no such number. `pii:` alone shows what was masked.")
        line = picked[0]
    try:
        answer = _run(session, line)
    except PiiError as error:
        return Answer(str(error))
    if answer.is_numbered:
        last.choices, last.printed = answer.choices, TYPED_ROWS
    return answer


def _run(session: Session, line: str) -> Answer:
    name, _, rest = line.strip().partition(" ")
    name, rest, yeses = name.lower(), rest.strip(), 0
    while rest.endswith(YES):
        rest, yeses = rest.removesuffix(YES).rstrip(), yeses + 1
    if name in _ASKS_FOR and not rest:
        return Answer(_ASKS_FOR[name], completes=name)
    if name == "allow" and rest in (*_SCOPES, "none"):
        return _allow_call(session, rest)
    if name in CHANGING_COMMANDS:
        return _change(session, name, rest, bool(yeses))
    if name in rules.COMMANDS:
        return _change_rule(session, name, rest, yeses)
    if name == "pause":
        return _pause(session, rest, bool(yeses))
    if name not in _PLAIN_COMMANDS:
        raise unknown_name("command", name, {*_MENU, *rules.COMMANDS})
    return _PLAIN_COMMANDS[name](session, rest)


def _change(session: Session, name: str, rest: str, confirmed: bool) -> Answer:
    if name == "preset" and not rest:
        presets = (Choice(f"{it:<8} {meaning}", f"preset {it}") for it, meaning in _PRESETS.items())
        return Answer("What should be masked?", tuple(presets))
    if name in MODE_COMMANDS and not rest:
        others = [category for category in CATEGORIES if session.policy.mode(category) != MODE_COMMANDS[name]]
        return Answer(
            f"Which category to {name}?", tuple(Choice(other, f"{name} {other}") for other in others)
        )
    outcome = change_policy(session.policies, session.cwd, name, rest.split(), confirmed)
    return confirmation(outcome.text, f"{name} {rest}".strip()) if outcome.needs_yes else Answer(outcome.text)


def _change_rule(session: Session, name: str, rest: str, yeses: int) -> Answer:
    is_quoted = len(rest) > 1 and rest[0] + rest[-1] in ('""', "''", "“”")
    outcome = rules.change(session, name, rest[1:-1] if is_quoted else rest, yeses)
    # A row of a list gives placeholders, so the user learns here which value their key has hit.
    text = "\n".join(filter(None, [lists.values_in(session, rest), outcome.text]))
    return confirmation(text, " ".join([name, rest, *[YES] * yeses])) if outcome.needs_yes else Answer(text)


def _pause(session: Session, rest: str, confirmed: bool) -> Answer:
    written = rest.removesuffix("m") or str(_DEFAULT_PAUSE_MINUTES)
    if not written.isdecimal() or not 0 < (minutes := int(written)) <= LONGEST_PAUSE_MINUTES:
        raise PiiError(f"A pause lasts 1 to {LONGEST_PAUSE_MINUTES} minutes.", "Try `pause 15`.")
    if not confirmed:
        question = f"Send this conversation's new text unmasked for {minutes} minutes?"
        return confirmation(question, f"pause {minutes}")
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


def _opening(session: Session, _: str) -> Answer:
    # The menu must open also when the config or the vault is broken, since it mends them.
    with suppress(PiiError):
        if (masked := lists.masked_list(session, "")).choices:
            return masked
    return _menu(session, "")


def _menu(session: Session, _: str) -> Answer:
    text = f"pii {state_of(session).line}"
    choices = tuple(Choice(f"{name:<7} {meaning}", name) for name, meaning in _MENU.items())
    return Answer(text, choices, typed=f"{text}. After `pii:` you can type:\n{_HELP}")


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
    report = subprocess.run(pii_command("doctor"), cwd=session.cwd, capture_output=True, encoding="utf-8")
    return Answer((report.stdout + report.stderr).strip())


def _try(session: Session, text: str) -> Answer:
    if spans := would_mask(session, text):
        return Answer(f"The model would see: {with_category_marks(text, spans)}")
    return Answer("Nothing in that would be masked.")


def _more(session: Session, _: str) -> Answer:
    last = session.live.of(_LastList)
    labels = [choice.label for choice in last.choices[last.printed :][:TYPED_ROWS]]
    last.printed += len(labels)
    return Answer("\n".join([*labels, f"{len(last.choices[last.printed :]) or 'No'} more."]))


def _resume(session: Session, _: str) -> Answer:
    if session.paused:
        session.audit.paused(0)
    session.update(lambda now: now._replace(paused_until=0, erased=False))
    return Answer("🔒 Masking is on.")


_PLAIN_COMMANDS: dict[str, Callable[[Session, str], Answer]] = {
    "": _opening,
    "menu": _menu,
    "more": _more,
    "find": lists.masked_list,
    "rules": lists.rule_list,
    "status": _status,
    "doctor": _doctor,
    "try": _try,
    "resume": _resume,
    "help": lambda session, _: Answer(_HELP),
}
