"""The words with which install and uninstall end."""

import difflib
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from pii.adapters.shared.installing import git
from pii.core.setup import Coverage, Place
from pii.core.spans import replaced
from pii.core.system.paths import short
from pii.installer.draft import Draft


def where(place: Place) -> str:
    scope = (
        f"user scope, {short(place.folder)}" if place.scope == "user" else f"project {short(place.project)}"
    )
    return scope + (", no gateway" if place.direct else "")


def labelled(label: str, texts: Iterable[object]) -> list[str]:
    return [f"  {label if number == 0 else '':<12} {text}" for number, text in enumerate(texts)]


def wrapped(line: str, indent: int = 0) -> str:
    """Only where the width is known, so that a script finds each host on one line."""
    width = shutil.get_terminal_size((sys.maxsize, 0)).columns
    margin = " " * (indent or (15 if line.startswith(" ") else 2))
    return textwrap.fill(
        line, width, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )


def _verb(draft: Draft) -> str:
    return "created" if draft.before is None else "removed" if draft.after is None else "changed"


def commit_warnings(place: Place, drafts: Sequence[Draft]) -> list[str]:
    files = [draft.file for draft in drafts if place.scope == "project" and draft.before is not None]
    return [
        f"Do not commit the change to {short(file)}: it would stop the host on other machines."
        for file in files
        if git(place.project, "ls-files", "--", str(file))
    ]


def limits(coverage: Coverage) -> list[str]:
    return [
        *labelled("covers", [coverage.covers]),
        *labelled("not covered", coverage.uncovered),
        *labelled("costs", coverage.costs),
    ]


def diff(drafts: Sequence[Draft]) -> Iterator[str]:
    """Settings can hold keys, and this may be shown to a model that is not yet protected."""
    from pii.core.scan.secret_finder import SecretFinder

    finder = SecretFinder()
    for draft in drafts:
        if any(change.kind == "file" for change in draft.changes) or draft.after is None:
            yield from labelled(_verb(draft), [short(draft.file)])
            continue
        texts = [(content or b"").decode("utf-8-sig", "replace") for content in (draft.before, draft.after)]
        before, after = (
            _hidden(*pair).splitlines() for pair in zip(texts, finder.ranges(texts), strict=True)
        )
        source = "/dev/null" if draft.before is None else str(draft.file)
        yield from difflib.unified_diff(before, after, source, str(draft.file), n=0, lineterm="")


def _hidden(text: str, secrets: list[tuple[int, int]]) -> str:
    return replaced(text, ((start, end, "<hidden>") for start, end in secrets))
