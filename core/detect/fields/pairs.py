"""`label: value` and `label = value`: JSON, YAML, TOML, INI, .env, logfmt, reprs, headers, forms, queries."""

import re
from collections import deque
from collections.abc import Iterator

from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised

# Written backwards and run on the reversed text: the search can then skip from separator to separator, and
# each value is read knowing where the next label starts.
_LABEL_BACKWARDS = re.compile(
    r"""(?P<separator>
        >=(?:(?<=["'\d]>=)|(?<=["'\d]\ >=))  # => before a literal
      | =(?::{1,3}+|\?(?=\ ))               # := and those of make
      | =(?<!==)(?![=!<>+*/|&%^~-])         # = but no other operator
      | :(?<!::)(?<!//:)(?!:) )             # : but not :: or ://
    (?P<gap>[ \t]*+)\*{0,2}+
    (?: \]?(?P<quote>["'`])(?P<quoted>[^"'`\n]{1,80}+)(?P=quote)
      | (?P<bare>(?!\d++(?![\w.-]))[\w.\#)\]][\w.$@/'°º()\[\]-]{0,79}+
        (?P<words>(?:\ [^\W\d][\w'/-]{0,24}+(?![=:\w])|\ \.[^\W\d]{1,6}+(?![=:\w])){1,4}+)?) )""",
    re.VERBOSE,
)
_OPENING = re.compile(
    r"""[ \t]*+(?:\*\*[ \t]*+|(?<=: )(?:&[\w-]++|!!str) )?(?:(?:[bfru]|@)?("{3}|'{3}|["'`]))?"""
)
_BELOW = re.compile(
    r"""\\\n[ \t]*+ | \(?\n[ \t]*+(?=(?:"[^"\n]++"|'[^'\n]++')[ ,;)]*+$)
    | (?<=:)\n(?:[ \t]++|(?=\S*\d\S*+$))(?=[^\s:=(){}\[\]<#-][^\n:=(){}\[\]]*+$)""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_LEAD = re.compile(r"[ \t>#*<+-]*+(?:(?:export|set|ENV|ARG) )?")
_BLOCK = re.compile(
    r"[|>][+-]?\n(?=([ \t]++)\S)((?:\1.*+\n?)++)|<<[-~]?'?(\w++)'?\n\s*+((?:.*+\n){1,9}?)\s*+\3"
)
_LIST_BELOW = re.compile(r"(?<=[:\s])(?:\n[ \t]*+- [^\n:]++(?=\n|$))++")
_LIST_ITEM = re.compile(r"""- ["']?([^\n"']++)""")
_ARRAY = re.compile(
    r"""\[(?:\s*+(?:"[^"\n]*+"|'[^'\n]*+'|-?\d[\d.]*+)\s*+,?)++|\[\s*+\[[\[\s]*+-?\d++\.[\d\s,.\[\]-]++"""
)
_ARRAY_ITEM = re.compile(r""""([^"\n]++)"|'([^'\n]++)'|(-?\d[\d.]*+)""")
# A data frame as a dict or as JSON: each column maps row numbers to cells.
_COLUMN_BY_ROW = re.compile(r"""\{(?:\s*+"?\d++"?: ?(?:"[^"\n]*+"|'[^'\n]*+'|[\w.]++),?)++""")
_CELL_BY_ROW = re.compile(r""": ?(?:"([^"\n]++)"|'([^'\n]++)'|(\d++))""")
_END_OF_WORD = re.compile(r"""[\s"'`<]""")
_END_IN_QUERY = re.compile(r"""[\s"'`<&#]""")
_END_OF_CODE_SPAN = re.compile(r"[`\n]")
_END_IN_OBJECT = re.compile(r"[,}\]\n]")
_END_IN_LINE = re.compile(r"""\n| [#|] |[ \t]{3}|\t|["}]|</""")
_END_OF_LINE = re.compile(r"\n|[ \t]#\s")
_SETTING_OF_SEVERAL_LINES = re.compile(r"""=(?:"[^"\n]++\n[^"]++"|'[^'\n]++\n[^']++')(?=\n|$)""")
_GLUED_VALUE_LIMIT = 200
_MOST_LABELS_IN_A_VALUE = 64
_LABEL_LEAD_LIMIT = 200


def read(source: Normalised) -> Iterator[Field]:
    text = source.text
    size = next_label = len(text)
    later_labels = deque([size] * _MOST_LABELS_IN_A_VALUE, _MOST_LABELS_IN_A_VALUE)
    for found in _LABEL_BACKWARDS.finditer(text[::-1]):
        after = size - found.start()
        separator, gap, quote, quoted, bare, words = found.groups()
        label = (quoted or bare)[::-1]
        if words and separator != ":":
            label = label[len(words) :]
        if "(" in label and not quote and ")" not in label:
            label = label.rpartition("(")[2]
        label_start = size - found.end() if quote else size - found.start("bare") - len(label)
        opening = _OPENING.match(text, after)
        assert opening
        if not opening[1] and (below := _BELOW.match(text, opening.end())):
            # After `if not password:` comes code, and after a sentence more prose.
            is_key = " " not in label or (label[0].isupper() and _opens_line(text, label_start))
            opening = (is_key and _OPENING.match(text, below.end())) or opening
        start = opening.end()
        if opening[1]:
            yield from _quoted(source, label, start, opening[1])
        elif start < size and text[start] in "[{|<>\n" and (several := _several(text, label, start)):
            yield from several
        else:
            tight = separator == "=" and not gap and start == after
            end = _bare_end(source, label_start, start, min(next_label, later_labels[0]), tight, bool(quote))
            if end > start:
                yield Field(label, start, end)
        later_labels.append(label_start)
        if _ends_previous_value(source, label_start, spaced=bool(quote) or start > after or separator != ":"):
            # In `Name: Ines Varga Phone: 1`, only the last word surely belongs to the second label.
            next_label = label_start if quote or not words else label_start + label.rfind(" ") + 1


def _ends_previous_value(source: Normalised, label_start: int, spaced: bool) -> bool:
    before = source.text[label_start - 1]
    return before == "\n" or (spaced and before in " \t,;" and not source.escape_length(label_start - 1))


def _quoted(source: Normalised, label: str, start: int, quote: str) -> Iterator[Field]:
    text = source.text
    if len(quote) == 3:
        end = source.find_unescaped(quote, start, len(text), len(text))
        start, end = start + (text[start : start + 1] == "\n"), end - (text[end - 1] == "\n")
    elif (lines := _SETTING_OF_SEVERAL_LINES.match(text, start - 2)) and label.isupper():
        end = lines.end() - 1
    else:
        depth = source.escape_length(start - 1)
        end = source.find_unescaped(quote, start, len(text), depth)
        while start < end < len(text) and _is_inside_string(source, end):
            end = source.find_unescaped(quote, end + 1 + text.startswith(quote, end + 1), len(text), depth)
        end = source.find_unescaped("\n", start, end, depth)
    if end > start:
        yield Field(label, start, end, True)


def _is_inside_string(source: Normalised, at: int) -> bool:
    """A quote that is doubled, as in SQL and YAML, or escaped in a string that could not be decoded."""
    text = source.text
    if text[at - 1] == "\\" and text[at - 2] != "\\" and not source.escape_length(at - 1):
        return text[at + 1 : at + 2] not in ("", "\n", ",")
    return text[at + 1 : at + 2] == text[at] and text[at + 2 : at + 3].isalnum()


def _several(text: str, label: str, start: int) -> list[Field]:
    if block := _BLOCK.match(text, start):
        first, lines = (block.end(1), 2) if block[1] else (block.start(4), 4)
        return [Field(label, first, block.start(lines) + len(block[lines].rstrip()), True)]
    if items := _LIST_BELOW.match(text, start):
        return [Field(label, *item.span(1)) for item in _LIST_ITEM.finditer(text, *items.span())]
    if array := _ARRAY.match(text, start):
        found = _ARRAY_ITEM.finditer(text, *array.span())
        return [Field(label, *item.span(item.lastindex or 0), not item[3]) for item in found]
    if column := _COLUMN_BY_ROW.match(text, start):
        cells = _CELL_BY_ROW.finditer(text, *column.span())
        return [Field(label, *cell.span(cell.lastindex or 0), True, True) for cell in cells]
    return []


def _opens_line(text: str, label_start: int) -> bool:
    line_start = text.rfind("\n", max(label_start - _LABEL_LEAD_LIMIT, 0), label_start) + 1
    return _LINE_LEAD.fullmatch(text, line_start, label_start) is not None


def _bare_end(
    source: Normalised, label_start: int, start: int, next_label: int, tight: bool, in_object: bool
) -> int:
    text = source.text
    before = text[label_start - 1] if label_start else "\n"
    opens_line = _opens_line(text, label_start)
    limit = next_label if opens_line or before in " \t,;" else min(next_label, start + _GLUED_VALUE_LIMIT)
    if in_object:
        ending = _END_IN_OBJECT
    elif before == "`":
        ending = _END_OF_CODE_SPAN
    elif tight and (before in "?&" or not opens_line):
        ending = _END_IN_QUERY if before in "?&" else _END_OF_WORD
        limit = next_label if before in "?&" else limit
    else:
        ending = _END_OF_LINE if opens_line else _END_IN_LINE
    depth = source.escape_length(start - 1) or (before == "\n" and source.escape_length(label_start - 1))
    stop = ending.search(text, start, limit)
    while stop and stop[0] != "\n" and stop[0] != '"' and source.escape_length(stop.start()) > depth:
        stop = ending.search(text, stop.end(), limit)
    value = text[start : stop.start() if stop else limit].rstrip(" \t\n,;")
    if not opens_line and value.endswith((")", "]")) and value.count("(") + value.count("[") == 0:
        value = value.rstrip(")]")
    return start + len(value)
