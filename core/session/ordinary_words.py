"""Values that are also ordinary words. A text that repeats one has often lost what gave it away."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pii.core.mask.known import word_keys
from pii.core.mask.masker import Swap
from pii.core.mask.strength import is_strong
from pii.core.placeholders import Entry
from pii.core.store.stores import Stores
from pii.core.system.path_names import is_home_name


class OrdinaryWords:
    """A conversation's, and those of its folders, since it may be a fork of any other there."""

    def __init__(self, stores: Stores, conversation_id: str, folders: Sequence[Path | None]) -> None:
        self._stores = stores
        self._owners = {conversation_id, *(f"in {folder}" for folder in folders if folder)}
        self._lists_of_format_1 = [("words", conversation_id), ("words in", str(folders[0]))]

    def add(self, words: Iterable[tuple[str, str]]) -> None:
        """Takes each word as it is written, and its placeholder."""
        if rows := {(key, name) for word, name in set(words) for key in word_keys(word)[0][:1]}:
            self._stores.conversations.words.add(self._owners, rows)

    def held_by(self, text: str) -> tuple[str, ...]:
        """Their placeholders."""
        items, vault = self._stores.conversations, self._stores.vault
        names = items.words.starting_with(self._owners, {b"", *word_keys(text)[0]})
        names.update(*filter(None, items.get_all(self._lists_of_format_1)))
        entries = vault.lookup_all(names).values()
        held = {one.placeholder for one in entries if one.exact in text or one.decoded in text}
        return tuple(sorted(held.union(name for _, name in vault.erased_in(text) if name in names)))


def is_word(entry: Entry) -> bool:
    return not is_strong(entry.decoded, entry.category)


def word_swaps(text: str, swaps: list[Swap]) -> list[Swap]:
    """Not the user's name in a home path, which is found again wherever it stands."""
    return [
        swap
        for swap in swaps
        if not is_strong(text[swap.start : swap.end], swap.category) and not is_home_name(text, swap.start)
    ]
