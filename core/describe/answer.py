"""Answers one `pii describe`."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pii.core.describe import comparing
from pii.core.describe.facts import SECRETS, facts_about, parts_of
from pii.core.mask.known import learn
from pii.core.placeholders import PLACEHOLDER, UNANSWERED, Entry
from pii.core.policy import CATEGORIES
from pii.core.restore.text import substituted
from pii.core.store.stores import Stores
from pii.core.store.vault import Vault

MOST_AT_ONCE = 2000
UNKNOWN = "is not in the vault. Copy it again exactly, or read its source again"
_CHOSEN = "not compared or taken apart, as the agent wrote this text itself"
_QUESTION = re.compile(rf"{re.escape(UNANSWERED)}((?:{PLACEHOLDER.pattern}[ ,|]*)++)\]")


def with_answers(text: str, answer: Callable[[list[str]], str]) -> str:
    """Puts the answer in place of each line that `pii describe` printed inside a sandbox."""
    return _QUESTION.sub(lambda found: answer(found[1].split(" | ")), text) if UNANSWERED in text else text


def describe(
    names: Sequence[str],
    stores: Stores,
    project: Path,
    by_model: Iterable[str],
    became_secret: Callable[[Entry], bool],
) -> str:
    """Each of `names` is a placeholder, or those of one name. `by_model` is what models wrote lately."""
    if len(names := list(dict.fromkeys(names))) > MOST_AT_ONCE:
        return f"That is more than {MOST_AT_ONCE} placeholders. Do this work in a script."
    entries = _entries(names, stores.vault)
    entries |= {name: replace(it, category="secret") for name, it in entries.items() if became_secret(it)}
    # A value that the model chose would be a known point against which to measure the others.
    written = f" {' '.join(comparing.words_in(' '.join(by_model)))} "
    personal = [entry for entry in entries.values() if entry.category not in SECRETS]
    chosen = {it for it in personal if f" {' '.join(comparing.words_in(it.decoded))} " in written}
    parts = _parts([entry for entry in personal if entry not in chosen], stores.vault, project)
    lines = {name: f"{name} {UNKNOWN}" for name in names}
    for name, entry in entries.items():
        rest = [_CHOSEN] if entry in chosen else parts.get(entry, ())
        lines[name] = f"{name} is " + "; ".join([*facts_about(entry), *rest])
    return "\n".join([*lines.values(), *_relations(parts, stores)])


def with_parts(entries: Sequence[Entry], erased: Collection[str]) -> set[str]:
    """The `erased` placeholders, and those that a question may have made of their values' parts."""
    found = (part for entry in entries if entry.placeholder in erased for part in parts_of(entry))
    # A name's words may belong to other names too.
    parts = {part.decoded for words, part in found if not words.startswith("word")}
    return {*erased, *(entry.placeholder for entry in entries if entry.decoded in parts)}


def _entries(names: Sequence[str], vault: Vault) -> dict[str, Entry]:
    held, entries = vault.lookup_all(PLACEHOLDER.findall(" ".join(names))), {}
    for name in names:
        words = [held.get(word) for word in PLACEHOLDER.findall(name)]
        if words and words[0] and all(words):
            forms = substituted(name, held, "exact"), substituted(name, held, "decoded")
            entries[name] = Entry(name, words[0].category, *forms)
    return entries


def _parts(entries: Sequence[Entry], vault: Vault, project: Path) -> dict[Entry, list[str]]:
    """They become known values, so that one that is written into a file does not come back in clear."""
    found = {it: list(parts_of(it)) if PLACEHOLDER.fullmatch(it.placeholder) else [] for it in entries}
    meanings = {part.decoded: part for parts in found.values() for _, part in parts if part.decoded}
    issued = vault.issue(meanings)
    learn(vault, vault.lookup_all(issued.values()).values(), str(project))
    return {
        entry: [words.format(issued[part.decoded]) for words, part in parts if part.decoded]
        for entry, parts in found.items()
    }


def _relations(parts: dict[Entry, list[str]], stores: Stores) -> Iterator[str]:
    if len(parts) > 1:
        yield from comparing.alike(list(parts))
    shared = ((it, entry) for entry in parts for it in parts[entry] if it.startswith(("domain", "subnet")))
    yield from (f"same {part}  {group}" for part, group in comparing.groups(shared).items())
    by_category = defaultdict(list)
    for entry in parts:
        by_category[entry.category].append(entry)
    for category, entries in by_category.items():
        # The order of mailboxes would tell more about their addresses, past the limit on those.
        if len(entries) > 1 and category in CATEGORIES:
            yield comparing.order_of(entries, stores.conversations)
