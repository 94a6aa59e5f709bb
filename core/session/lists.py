"""What was masked, and the user's rules, with their real values. None of this may reach a model."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from pii.core.placeholders import PLACEHOLDER, value_of
from pii.core.restore.text import substituted
from pii.core.session.answers import YES, Answer, Choice, numbered, shortened
from pii.core.session.session import Session
from pii.core.store.journal import Step

_ROWS, _ROWS_OF_A_SOURCE, _BATCH = 98, 4, 500
_LONGEST_WORD = 16
_IN_WORDS = {
    "prompt": "your prompt",
    "picture": "a picture",
    "context": "the host's instructions",
    "filter": "pii mask",
    "command": "$ {text}",
    "file": "{text}",
    "tool": "{tool} {text}",
}


class Masked(NamedTuple):
    masked: str
    category: str
    source: str = ""
    value: str = ""

    def __repr__(self) -> str:
        return f"<{self.masked}>"


def masked_values(session: Session, search: str = "") -> Iterator[Masked]:
    """Newest first. A conversation has its own, and the command line has all."""
    seen, wanted = set[str](), search.lower()
    for it in chain(_with_values(session, _noted(session)), () if session.id else _whole_vault(session)):
        if it.value not in seen and wanted in f"{it.value}\0{it.category}\0{it.source}".lower():
            yield it
        seen.add(it.value)


def _noted(session: Session) -> Iterator[Masked]:
    """Without their values. The journal may be off, and lacks what a new rule masked in an earlier text."""
    seen = set[str]()
    for stored in session.records.steps(session.audit.thread.name if session.id else ""):
        if (values := stored.values) and (step := stored.step).kind == "sent":
            source = _source(session, step)
            yield from (Masked(it.masked, it.category, source) for it in values if it.masked not in seen)
            seen.update(it.masked for it in values)
    yield from (Masked(*it) for it in list(session.live.masked.items()) if it[0] not in seen)


def _whole_vault(session: Session) -> Iterator[Masked]:
    for entry in session.records.entries():
        yield Masked(entry.placeholder, entry.category, "", entry.decoded)


def _source(session: Session, step: Step) -> str:
    source = " ".join(_IN_WORDS[step.source].format(tool=step.tool, text=step.text[:200]).split())
    source = substituted(source, session.records.entries_in(source), "decoded")
    return source.replace(f"{session.project}/", "")


def _with_values(session: Session, noted: Iterable[Masked]) -> Iterator[Masked]:
    """Leaves out those that were erased."""
    rest = iter(noted)
    while batch := list(islice(rest, _BATCH)):
        entries = session.records.entries_in(" ".join(it.masked for it in batch))
        yield from (it._replace(value=value) for it in batch if (value := value_of(it.masked, entries)))


def masked_list(session: Session, search: str) -> Answer:
    """So that one table does not bury the rest, its later values share a row, which opens them."""
    values, seen = list(masked_values(session, search) if search else _noted(session)), Counter[str]()
    totals = Counter(it.source for it in values)
    rows = [Choice("Commands and settings", "menu")]
    for it in values:
        seen[it.source] += 1
        if search or not it.source or seen[it.source] <= _ROWS_OF_A_SOURCE:
            rows += (_row(session, one) for one in _with_values(session, [it]))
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
