"""What was masked, and the user's rules, with their real values. None of this may reach a model."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.restore.text import substituted
from pii.core.session.answers import YES, Answer, Choice, numbered, shortened
from pii.core.session.audit import Masked
from pii.core.session.session import Session

_SEARCHED, _ROWS, _ROWS_OF_A_SOURCE = 50_000, 98, 4
_LONGEST_WORD = 16


def masked_values(session: Session, search: str = "") -> list[Masked]:
    """Newest first. A conversation has its own, and the command line has all."""

    @cache
    def readable(source: str) -> str:
        return substituted(source, session.entries_in(source), "decoded").replace(f"{session.project}/", "")

    noted = session.masked_values(_SEARCHED, everywhere=not session.id)
    found = {it.value: it._replace(source=readable(it.source)) for it in noted}
    for entry in _without_source(session):
        found.setdefault(entry.decoded, Masked(entry.placeholder, entry.decoded, entry.category, "", "", 0))
    wanted = search.lower()
    return [it for it in found.values() if wanted in f"{it.value}\0{it.category}\0{it.source}".lower()]


def _without_source(session: Session) -> Iterable[Entry]:
    """The log knows the sources. It may be off, or younger than the vault."""
    if not session.id:
        return session.stores.vault.entries()
    return () if session.policy.log else session.stores.vault.lookup_all([*session.live.masked]).values()


def masked_list(session: Session, search: str) -> Answer:
    """So that one table does not bury the rest, its later values share a row, which opens them."""
    values, seen = masked_values(session, search), Counter[str]()
    totals = Counter(it.source for it in values)
    rows = [Choice("Commands and settings", "menu")]
    for it in values:
        seen[it.source] += 1
        if search or not it.source or seen[it.source] <= _ROWS_OF_A_SOURCE:
            rows.append(_row(session, it))
        elif seen[it.source] == _ROWS_OF_A_SOURCE + 1:
            label = f"{totals[it.source] - _ROWS_OF_A_SOURCE:,} more from {shortened(it.source, 36)}"
            rows.append(Choice(label, f"find {it.source}"))
        if len(rows) > _ROWS:
            rows[-1] = Choice("Search the rest", "find")
            break
    text = f"Masked in this conversation{', and matching' * bool(search)}: {len(values):,}"
    return numbered(text, "marks a value as a false alarm", rows) if values else Answer(text)


def _row(session: Session, masked: Masked) -> Choice:
    start = f"{as_listed(masked.value, masked.category):<24} {masked.category[:9]:<9}"
    if masked.value in session.policy.never_mask:
        return Choice(f"{start} readable: mask again", f"undo {masked.masked}")
    return Choice(f"{start} {shortened(masked.source, 23)}".rstrip(), f"never {masked.masked} {YES}")


def rule_list(session: Session, _: str) -> Answer:
    rows = []
    for rule in reversed(session.in_force.rules):
        notes = ["overridden" * bool(rule.overridden), rule.file.name if rule.file else ""]
        label = f"{rule.kind:<6} {as_listed(rule.value, rule.category):<24} {', '.join(filter(None, notes))}"
        rows.append(Choice(label.rstrip(), f"undo {rule.id}"))
    if not rows:
        return Answer("You have no rules. `always VALUE` and `never VALUE` make one.")
    return numbered("Values that are always or never masked:", "takes a rule back", rows)


def values_in(session: Session, text: str) -> str:
    entries = session.entries_in(text)
    in_order = (entries[name] for name in PLACEHOLDER.findall(text) if name in entries)
    return " ".join(as_listed(entry.decoded, entry.category) for entry in in_order)


def as_listed(value: str, category: str) -> str:
    """A secret is shown whole only if it is short enough to be a word, and so a false alarm."""
    return shortened(value, 9 if category == "secret" and len(value) > _LONGEST_WORD else 24)
