"""`pii vault forget NAME`: erases values from the vault, the rules and the journal."""

from collections.abc import Collection

from ahocorasick_rs import AhoCorasick, MatchKind

from pii.core.describe.answer import with_parts
from pii.core.detect.text.borders import stands_alone
from pii.core.mask.names import to_forget
from pii.core.placeholders import NAME, PLACEHOLDER, Entry, value_of
from pii.core.policy import CATEGORIES
from pii.core.session import rules
from pii.core.session.session import Session
from pii.core.spans import replaced
from pii.core.store.journal import Journal

_DISTINCTIVE = 8


def forget(session: Session, names: set[str]) -> tuple[int, list[str]]:
    """Takes placeholders, values and categories. Returns how many went, and what the user must know."""
    # A name is sent as the placeholders of its words.
    whole_names = filter(NAME.fullmatch, names)
    names = names | {value_of(name, session.records.entries_in(name)) for name in whole_names}
    stores, values = session.stores, names.difference(CATEGORIES, [""])
    entries = list(stores.vault.entries())
    named = [entry for entry in entries if names & {entry.placeholder, entry.exact, entry.decoded}]
    notes = rules.forget(session, values | {entry.decoded for entry in named})
    chosen = with_parts(entries, set(to_forget(entries, names)))
    count = stores.vault.forget(chosen)
    _erase_from(stores.journal, [it for it in entries if it.placeholder in chosen], values)
    session.storage.recent.clear()
    return count, notes


def _erase_from(journal: Journal, entries: Collection[Entry], values: set[str]) -> None:
    """Also out of the texts, where a value stands if it was missed or went out unmasked."""
    gone = {entry.placeholder for entry in entries}
    forms = values | {form for entry in entries for form in (entry.exact, entry.decoded)}
    search = AhoCorasick(list(map(_lowered, forms)), MatchKind.LeftmostLongest)

    def without_values(text: str) -> str:
        found = (match[1:] for match in search.find_matches_as_indexes(_lowered(text)))
        # A short one can be a part of any word, or in another letter case an ordinary word.
        whole = (
            (start, end)
            for start, end in found
            if end - start >= _DISTINCTIVE or (text[start:end] in forms and stands_alone(text, start, end))
        )
        return replaced(text, ((*at, "[erased]") for at in whole))

    journal.rewrite(without_values, lambda it: gone.isdisjoint(PLACEHOLDER.findall(it.masked)))


def _lowered(text: str) -> str:
    """Of the same length: only `İ` would grow."""
    return text.replace("İ", "i").lower().encode(errors="replace").decode()
