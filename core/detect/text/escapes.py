"""Finds backslash, percent and HTML escapes, and what they stand for."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from pii.core.detect.text.rewrite import Edit, Rewrite

_MAX_NESTING = 4
_SIMPLE = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "0": "\0", "e": "\x1b"}

# Each form starts with a fixed character, which lets a search skip ahead.
_CODE_POINT = (
    r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
    r"|\\x[0-9a-fA-F]{2}(?:\\x[0-9a-fA-F]{2})*+|\\[23][0-7]{2}(?:\\[23][0-7]{2})++|\\033"
)
_IN_STRING = re.compile(rf"""{_CODE_POINT}|\\["'\\/nrtbf]""")
_STRING = re.compile(r"""(?<![^\Wbfu])(?:"((?:[^"\\\n]++|\\.)*+)"?|(?<!\\)'((?:[^'\\\n]++|\\.)*+)')""")
# A stray backslash marks a Windows path or a regex, where `\n` is no line break.
_WELL_ESCAPED = re.compile(rf"(?:[^\\]++|{_IN_STRING.pattern})*+")
_LINE_WITH_BACKSLASH = re.compile(r"^[^\\\n]*+\\.*+", re.MULTILINE)
# Output that was cut inside a string has lost its opening quote.
_CUT_STRING = re.compile(r"""(?:[^"\\\n]++|\\.)*+""")
_ANYWHERE = re.compile(rf"{_CODE_POINT}|&(?:#\d{{2,7}}|#[xX][0-9a-fA-F]{{2,6}}|[A-Za-z]{{2,8}});")

_PERCENT_RUN = re.compile(r"%[0-7][0-9A-Fa-f]|%[C-Fc-f][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,3}")
_LINE_WITH_PERCENT = re.compile(r"^[^%\n]*+%.*+", re.MULTILINE)
_PERCENT_WORD = re.compile(r"""(?<![^\s"'<>])[^\s"'<>%]*+%[^\s"'<>]++""")
_URL_LIKE = re.compile(r"^/|://|[?&][\w.\[\]%-]{1,60}=|%(?:25)?40[\w-]{1,63}\.\w|%2[02]|%[C-E].%[89AB]", re.I)
# Decoding `user:p%2Fss@host` would move the borders of the password.
_CREDENTIALS = re.compile(r"://[^/@:]{0,200}:[^/]{1,500}@")


def backslash_rewrites(text: str) -> Iterator[Rewrite]:
    """Decodes quoted strings, then the strings inside those, one rewrite for each level."""
    regions = [line.span() for line in _LINE_WITH_BACKSLASH.finditer(text)] if "\\" in text else []
    for _ in range(_MAX_NESTING):
        edits: list[Edit] = []
        inner = []
        shrunk = 0
        for start, end in (string for region in regions for string in _escaped_strings(text, *region)):
            found = [
                (*escape.span(), _meaning(escape[0])) for escape in _IN_STRING.finditer(text, start, end)
            ]
            new_start = start - shrunk
            shrunk += sum(stop - begin - len(meaning) for begin, stop, meaning in found)
            inner.append((new_start, end - shrunk))
            edits += found
        if not edits:
            return
        rewrite = Rewrite(text, edits)
        yield rewrite
        text = rewrite.text
        regions = [region for region in inner if text.find("\\", *region) >= 0]


def _escaped_strings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    lead = _CUT_STRING.match(text, start, end)
    assert lead
    if (lead[0].count('\\"') > 3 or lead[0].count("\\n") > 2) and _WELL_ESCAPED.fullmatch(lead[0]):
        yield lead.span()
        start = lead.end() + 1
    for string in _STRING.finditer(text, start, end):
        content = string.span(string.lastindex or 0)
        if "\\" in string[0] and _WELL_ESCAPED.fullmatch(text, *content):
            yield content


def code_point_edits(text: str) -> list[Edit]:
    """The escapes that mean the same inside and outside quotes."""
    if "\\" not in text and "&" not in text:
        return []
    found = ((*escape.span(), escape[0], _meaning(escape[0])) for escape in _ANYWHERE.finditer(text))
    return [(start, end, meaning) for start, end, escape, meaning in found if meaning != escape]


def percent_edits(text: str) -> list[Edit]:
    if "%" not in text or not _PERCENT_RUN.search(text):
        return []
    edits = []
    lines = _LINE_WITH_PERCENT.finditer(text)
    for word in (word for line in lines for word in _PERCENT_WORD.finditer(text, *line.span())):
        if _URL_LIKE.search(word[0]):
            credentials = _CREDENTIALS.search(text, *word.span())
            runs = _PERCENT_RUN.finditer(text, credentials.end() if credentials else word.start(), word.end())
            edits += [(*run.span(), unquote(run[0])) for run in runs]
    return edits


def _meaning(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    if len(escape) == 2:
        return _SIMPLE.get(escape[1], escape[1])
    plain = escape.encode().decode("unicode_escape")
    if escape[1] == "u":
        return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    try:
        return plain.encode("latin-1").decode()
    except UnicodeDecodeError:
        return plain


def unescape(value: str) -> str:
    """A value on its own, decoded only if all of it is written the way an encoder would write it."""
    if "\\" in value:
        if _WELL_ESCAPED.fullmatch(value) and _CUT_STRING.fullmatch(value):
            return _IN_STRING.sub(lambda escape: _meaning(escape[0]), value)
        return value
    if re.fullmatch(r"(?:[\w.~+/@-]++|%(?:[2589A-F][0-9A-F]|3[A-F]|[46]0|7[B-E]))++", value, re.I | re.A):
        plain = unquote(value)
        return value if "\ufffd" in plain else plain
    return _ANYWHERE.sub(lambda escape: _meaning(escape[0]), value)
