"""Values whose own label says nothing, and that a field beside them or the key above them names."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.vocabulary import phrases

_NAMING = phrases("name, key, field, label, param, parameterkey, attribute, system, type, kind, keyword")
_VALUES = frozenset(phrases("value, Value, VALUE, val, ParameterValue, number, Number"))
# How DynamoDB, Firestore, OpenTelemetry and MongoDB state a value's type.
_WRAPPERS = _VALUES | set(phrases("S, N, stringValue, integerValue, intValue, $date, $numberLong"))
_FIELDS_BACK = 3
_NEXT_RECORD = re.compile(r"\}|<(?!/|[vV]alue\b)|- |\n\n")
# Written backwards, as in `pairs`: the key before a bracket, a block, an element or a section.
_PARENT_BACKWARDS = re.compile(
    r"""(?:\{\s*+\[?\s*+>?[:=]?\ ?["']?|\[\ >=\ '|\((?=\w*?[A-Z]\b)|\n:["']?|<\s*+>(?:"[^<>]*\ )?|\n\]\]?)
    ([\w.-]{2,80}+)(?!/)""",
    re.VERBOSE,
)
_BODY = re.compile(
    r"""[^{\n]{0,6}+\s*+\{(?:[^{}]++|\{[^{}]*+\}|\},\s*+\{)*+ | (?:'\ =>\ \[|\()[^()\[\]]++
    | ["']?:\n(?=([ ]++|(?=-)))(?:\1(?:(?<=[ ])|[ -]).*+\n?)++
    | (?:\ [^<>]*+)?>(?:\s*+<[^/][^<]*+</[^>]*+>)++ | \]\n(?:[^\[\n].*+\n?)++""",
    re.VERBOSE,
)
_LONGEST_BODY = 1000


def by_parent(text: str, fields: list[Field]) -> Iterator[Field]:
    """`number` under `passport` is `passport.number`. Under `passwords`, any key holds one."""
    for parent in _PARENT_BACKWARDS.finditer(text[::-1]):
        label, start = parent[1][::-1], len(text) - parent.start(1)
        kind, is_list = labels.kind_of(label), label.lower().endswith("passwords")
        body = kind not in ("", "role", "impersonal") and _BODY.match(text, start, start + _LONGEST_BODY)
        first, last = (bisect_left(fields, at, key=itemgetter(1)) for at in body.span()) if body else (0, 0)
        for field in fields[first:last]:
            joined = label if is_list and field.label not in _NAMING else f"{label}.{field.label}"
            if (is_list or _says_little(field.label)) and labels.kind_of(joined) == kind:
                yield field._replace(label=joined)


def _says_little(label: str) -> bool:
    words = set(labels.words_of(label)) - {"required", "optional"}
    return bool(words) and words - {"id", "date"} <= labels.kinds("personal", "secret").keys()


def by_neighbour(text: str, fields: list[Field]) -> Iterator[Field]:
    """`name: DB_PASSWORD` in the same record as `value: x`."""
    for index, field in enumerate(fields):
        if field.label not in _WRAPPERS:
            continue
        if index and text[fields[index - 1].start] == "{" and text[field.start] != "{":
            index -= 1
            field = field._replace(label=fields[index].label)
            yield field
        if field.label in _VALUES:
            before, after = fields[max(index - _FIELDS_BACK, 0) : index], fields[index + 1 : index + 2]
            yield from list(_named_by(text, field, before)) or _named_by(text, field, after)


def _named_by(text: str, field: Field, others: list[Field]) -> Iterator[Field]:
    for naming in others:
        between = min(naming.end, field.end), max(naming.start, field.start)
        if naming.label.lower() in _NAMING and not _NEXT_RECORD.search(text, *between):
            yield field._replace(label=text[naming.start : min(naming.end, naming.start + labels.LONGEST)])
