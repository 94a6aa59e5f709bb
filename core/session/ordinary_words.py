"""Values that are also ordinary words. A text that repeats one has often lost what gave it away."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pii.core.detect.text.meaning import meaning
from pii.core.mask.known import word_keys
from pii.core.mask.masker import RESTORED, Block, Swap
from pii.core.mask.strength import is_strong
from pii.core.placeholders import Entry
from pii.core.session.history import Fact, History
from pii.core.session.resources import Storage
from pii.core.system.path_names import is_home_name

_WORDS_IN_TEXT = Fact[tuple[str, ...]]("words", tuple)


class OrdinaryWords:
    """A conversation's, and those of its folders, since it may be a fork of any other there."""

    def __init__(self, storage: Storage, history: History, folders: Sequence[Path | None]) -> None:
        self._storage, self._history, self._folders = storage, history, folders

    def learn(self, swaps: Mapping[Block, list[Swap]]) -> None:
        """From blocks that were masked."""
        if self._history.id and swaps:
            words = {block: _word_swaps(block.text, found) for block, found in swaps.items()}
            self._add(
                (form, swap.placeholder)
                for block, found in words.items()
                for swap in found
                for form in (block.text[swap.start : swap.end], meaning(block.text, swap.start, swap.end))
            )
            self._history.remember_findings(
                {block: [one.span for one in found if one.rule != RESTORED] for block, found in words.items()}
            )

    def note_restored(self, restored: Iterable[Entry]) -> None:
        """Not the user's name, which is found again in each home path."""
        words = [it for it in restored if self._history.id and is_word(it) and it.decoded != Path.home().name]
        self._add((form, one.placeholder) for one in words for form in (one.exact, one.decoded))

    def in_text(self, text: str, is_final: bool = True) -> tuple[str, ...] | None:
        """The placeholders of those that a text may repeat.

        The first answer that `is_final` stays, so that a word learned later does not change the text.
        """
        key = self._history.id, "words", text
        words: tuple[str, ...] | None = self._storage.recent.get(key)
        if words is None and (words := self._history.get(_WORDS_IN_TEXT, text)) is None:
            if not is_final:
                return None
            words = self._held_by(text)
            self._history.put(_WORDS_IN_TEXT, text, value=words)
        self._storage.recent.put(key, words, len(text))
        return words

    @property
    def _owners(self) -> set[str]:
        return {self._history.id, *(f"in {folder}" for folder in self._folders if folder)}

    def _add(self, words: Iterable[tuple[str, str]]) -> None:
        """Takes each word as it is written, and its placeholder."""
        if rows := {(key, name) for word, name in set(words) for key in word_keys(word)[0][:1]}:
            self._storage.stores.conversations.words.add(self._owners, rows)

    def _held_by(self, text: str) -> tuple[str, ...]:
        items, vault = self._storage.stores.conversations, self._storage.stores.vault
        names = items.words.starting_with(self._owners, {b"", *word_keys(text)[0]})
        lists_of_format_1 = [("words", self._history.id), ("words in", str(self._folders[0]))]
        names.update(*filter(None, items.get_all(lists_of_format_1)))
        entries = vault.lookup_all(names).values()
        held = {one.placeholder for one in entries if one.exact in text or one.decoded in text}
        return tuple(sorted(held.union(name for _, name in vault.erased_in(text) if name in names)))


def is_word(entry: Entry) -> bool:
    return not is_strong(entry.decoded, entry.category)


def _word_swaps(text: str, swaps: list[Swap]) -> list[Swap]:
    """Not the user's name in a home path, which is found again wherever it stands."""
    return [
        swap
        for swap in swaps
        if not is_strong(text[swap.start : swap.end], swap.category) and not is_home_name(text, swap.start)
    ]
