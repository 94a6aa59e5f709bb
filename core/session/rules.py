"""Changes the list of always and never rules, for the dashboard, `/pii` and `pii policy` alike."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from pii.core.errors import PiiError
from pii.core.placeholders import PLACEHOLDER
from pii.core.policy.commands import CommandResult
from pii.core.policy.rules import Kind, Rule
from pii.core.restore.text import substituted
from pii.core.session.session import Session
from pii.core.store.log_queries import categories_of
from pii.core.system.paths import short

COMMANDS = ("always", "never", "undo")
_GRAVE = {
    "secret": "a secret",
    "account": "an account or id number",
    "passport": "a passport number",
    "license": "a licence number",
    "custom": "a value of your own choice",
}
_ADDED = {"always": "That value is now always masked.", "never": "Models can read that value from now on."}
_UNSEEN = "pii has never masked that value. A rule must match a whole value, in the same letter case. "
_SHORTEST_VALUE = 2


@dataclass(frozen=True, repr=False)
class Review:
    """What the user should know before a value is made readable."""

    value: str
    category: str
    """Empty if pii has not masked it."""
    warning: str
    """If not empty, it needs a second yes."""


def change(session: Session, command: str, given: str, yeses: int) -> CommandResult:
    """`given` is a value or its placeholder, or for `undo` a rule's id. No answer repeats a value."""
    if command == "undo":
        rule = _to_undo(session, given)
        if rule.kind == "always" and not yeses:
            return CommandResult("Mask that value only where a detector finds it?", needs_yes=True)
        return CommandResult(undo(session, rule))
    if command == "always":
        return CommandResult(add(session, "always", given))
    review = review_never(session, given)
    unseen = "" if review.category else _UNSEEN
    if not yeses:
        return CommandResult(f"{unseen}Let models read that value from now on?", needs_yes=True)
    if review.warning and yeses < 2:
        return CommandResult(f"{review.warning} Are you sure?", needs_yes=True)
    return CommandResult(unseen + add(session, "never", given))


def review_never(session: Session, given: str) -> Review:
    value = _value(session, given)
    # The vault indexes a value as it stood. One that only stood escaped takes a search of the whole vault.
    indexed = session.stores.vault.placeholder_of(value)
    held = session.records.entries([indexed, given.strip()] if indexed else None)
    entries = [entry for entry in held if value in (entry.exact, entry.decoded)]
    categories = [entry.category for entry in entries]
    ever = {*categories, *(span.category for span in session.find(value))}
    for name in (entry.placeholder for entry in entries):
        ever.update(categories_of(session.stores.log, name))
        ever.update(it for it in _GRAVE if session.history.was_also_masked_as(name, it))
    if "always" in _kinds_for(session, value):
        warning = "One of your rules always masks it."
    else:
        warning = next((f"pii took it for {what}." for name, what in _GRAVE.items() if name in ever), "")
    return Review(value, next(iter(categories), ""), warning and f"{warning} Models will get it as it is.")


def add(session: Session, kind: Kind, given: str) -> str:
    """`never` leaves an always rule in the list, so that undoing it masks the value again."""
    review = review_never(session, given)
    new = Rule(kind, review.value, review.category, time.time())
    opposed = [rule for rule in _own(session) if rule.kind == "never" and new.is_for(rule.value)]
    session.policies.change_rules(add=[new], remove=opposed if kind == "always" else ())
    if kind == "never" and "always" in _kinds_for(session, new.value):
        return f"{_ADDED[kind]} This overrides your always rule, until you undo it."
    return " ".join(
        [_ADDED[kind], *(it.overridden for it in session.in_force.rules if it.id == new.id)]
    ).strip()


def undo(session: Session, rule: Rule) -> str:
    if rule.file not in (None, session.policies.config_file):
        raise PiiError(f"That rule stands in {rule.file}.", "Delete it there, then run `pii policy trust`.")
    session.policies.change_rules(remove=[rule])
    left = _kinds_for(session, rule.value)
    now = "never masked" if "never" in left else "always masked" if left else "masked where it is detected"
    return f"That {rule.kind} rule is gone. The value is now {now}."


def forget(session: Session, values: Collection[str]) -> list[str]:
    """Takes away the rules that hold these values. Returns what the user must know about that."""
    lowered = set(map(str.lower, values))
    holding = [rule for rule in session.in_force.rules if rule.value.lower() in lowered]
    own = [rule for rule in _own(session) if rule in holding]
    session.policies.change_rules(remove=own)
    consequences = {
        "always": "Its always rule went with it, so it is now sent in clear unless a detector finds it.",
        "never": "Its never rule went with it, so it may be masked again.",
    }
    notes = [consequences[rule.kind] for rule in own]
    notes += [f"A rule in {short(it.file)} still holds it." for it in holding if it.file and it not in own]
    return list(dict.fromkeys(notes))


def _kinds_for(session: Session, value: str) -> set[Kind]:
    return {rule.kind for rule in session.in_force.rules if rule.is_for(value)}


def _own(session: Session) -> list[Rule]:
    """Those that a command can take away."""
    editable = None, session.policies.config_file
    return [rule for rule in session.in_force.rules if rule.file in editable and not rule.is_pattern]


def _to_undo(session: Session, given: str) -> Rule:
    """A never rule goes before the always rule that it overrides."""
    value = _value(session, given)
    named = [it for it in session.in_force.rules if given == it.id or it.value.lower() == value.lower()]
    if not named:
        raise PiiError("No rule has that value.", "`pii policy show` lists them.")
    return max(named, key=lambda rule: (rule.kind == "never", rule.value == value, not rule.file))


def _value(session: Session, given: str) -> str:
    value = given.strip()
    entries = session.entries_in(value)
    if PLACEHOLDER.fullmatch(value) and not entries:
        raise PiiError("The vault has no such placeholder.", "Give the value itself.")
    value = substituted(value, entries, "decoded")
    if len(value) < _SHORTEST_VALUE:
        raise PiiError("A rule needs a value of two characters or more.", "Give the whole value.")
    return value
