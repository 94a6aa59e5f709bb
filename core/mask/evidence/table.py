"""What every kind of evidence comes down to: values under labels."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from pii.core.detect.fields import labels
from pii.core.detect.overlaps import merged
from pii.core.detect.vocabulary import is_ordinary
from pii.core.mask.strength import is_common
from pii.core.spans import Span

Detect = Callable[[str], list[Span]]

SEPARATORS = ",;\t|"
_SAMPLE, _MANY_COLUMNS, _LONGEST_VALUE = 16, 30, 300
_SHARE, _SHARE_UNDER_PLAIN_LABEL = 0.4, 0.75
_NO_VALUE = re.compile(r"(?i)[\W0]*|null|none|nil|nan|n/?a|\\N|unknown|undefined|true|false")


@dataclass(repr=False)
class Table:
    columns: dict[str | int, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    """The distinct values under each label, or under each number where there is no header."""
    parts: set[tuple[str | int, str, str]] = field(default_factory=set)
    """A column, one of its values, and a part of that value which the result holds."""
    cells: int = 0

    def add(self, cells: Iterable[tuple[str | int, str]], pieces: Collection[str] = ()) -> None:
        for label, cell in cells:
            self.cells += 1
            for value in map(str.strip, cell.splitlines()):
                if len(value) <= _LONGEST_VALUE and not _NO_VALUE.fullmatch(value):
                    self.columns[label][value] = None
                    lowered = value.lower()
                    inside = (it for it in pieces if len(it) < len(value) and it.lower() in lowered)
                    self.parts.update((label, value, piece) for piece in inside)

    @property
    def is_of_people(self) -> bool:
        """Many records with several personal fields. A list of names and values has one at most."""
        full = (label for label, values in self.columns.items() if 2 * len(values) >= _SAMPLE)
        return sum(isinstance(label, str) and is_telling(label) for label in full) > 1

    def categories(self, detect: Detect) -> dict[str | int, str]:
        """Shows the detectors a sample under its header. A column is what they make of much of it."""
        samples = {
            label: list(islice(values, _SAMPLE))
            for label, values in self.columns.items()
            if len(self.columns) <= _MANY_COLUMNS or isinstance(label, int) or is_telling(label)
        }
        names = [re.sub(r"[\W_]+", " ", label).strip()[:60] for label in samples if isinstance(label, str)]
        text = (
            ",".join(name if name[:1].isalpha() else f"c{name}" for name in ("row", *names)) if names else ""
        )
        places = defaultdict(list)
        for row in range(max(map(len, samples.values()), default=0)):
            text += f"\n{row + 1}"
            for label, values in samples.items():
                value = values[row % len(values)].replace('"', "'")
                places[label].append((len(text) + 2, len(value)))
                text += f',"{value}"'
        covered: list[Span | None] = [None] * len(text)
        for span in merged(detect(text + "\n")) if text else ():
            covered[span.start : span.end] = [span] * (span.end - span.start)
        return {
            label: _category(label, [(text[at : at + size], covered[at : at + size]) for at, size in cells])
            for label, cells in places.items()
        }


def _category(label: str | int, cells: list[tuple[str, list[Span | None]]]) -> str:
    found = [
        (value, next(filter(None, spans))) for value, spans in cells if 2 * spans.count(None) < len(spans)
    ]
    if plain := is_plain(label):
        # The tagger takes many a code for a postcode, a user name or an account.
        doubted = ("address", "person", *(("account", "phone") if labels.kind_of(str(label)) else ()))
        found = [
            (it, span)
            for it, span in found
            if not (span.rule == "tagger" and span.category in doubted and is_nameless(it))
        ]
    categories = [span.category for _, span in found]
    is_personal = len(found) >= (_SHARE_UNDER_PLAIN_LABEL if plain else _SHARE) * len(cells)
    return max(categories, key=categories.count) if is_personal else ""


def is_plain(label: str | int) -> bool:
    """It is understood, and says nothing of a person: `sku`, `balance`."""
    words = labels.words_of(label) if isinstance(label, str) and not is_telling(label) else []
    return len("".join(words)) > 1 and all(is_common(word) or labels.kind_of(word) for word in words)


def is_nameless(value: str) -> bool:
    """A number, a code, or ordinary words."""
    if not re.search("[ @]", value) and any(map(str.isdigit, value)):
        return True
    return (
        all(len(word) < 2 or is_ordinary(word) for word in re.findall(r"[^\W\d]+", value))
        and not value[0].isdigit()
    )


def is_telling(label: str) -> bool:
    return bool(labels.kind_of(label) and labels.category_of(labels.kind_of(label)))


def is_header(cells: Sequence[str]) -> bool:
    named = sum(bool(re.fullmatch(r"[^\W\d][^@\d=]{0,60}\d?", cell)) for cell in cells)
    return 3 * named > 2 * sum(map(bool, cells)) and any(map(is_telling, cells))


def split(line: str, separator: str, quote: str = '"') -> list[str]:
    """The cells of the first record. A space as separator stands for any white space."""
    try:
        cells = next(
            csv.reader(line.splitlines(True), delimiter=separator, quotechar=quote, skipinitialspace=True)
        )
    except (csv.Error, StopIteration):
        return []
    return [cell.strip() for cell in cells]


def distinct(header: Sequence[str]) -> list[str]:
    """Two columns can have one name, or none."""
    return [name + " " * header[:at].count(name) for at, name in enumerate(header)]
