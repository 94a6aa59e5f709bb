"""Chooses how a value is written into a file: as it stood, or escaped for this kind of file."""

import html
import json
import re
import shlex
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, unquote_plus

from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.syntax import literals
from pii.core.syntax.literals import Literal, Literals, backslashed
from pii.core.syntax.shell.options import names
from pii.core.system.text_files import text_at

_KINDS = {
    "json": (literals.JSON, "json jsonl ndjson jsonc json5 geojson har ipynb tfstate"),
    "python": (literals.PYTHON, "py pyi"),
    "javascript": (literals.JAVASCRIPT, "js jsx mjs cjs ts tsx mts cts dart"),
    "c": (literals.C_LIKE, "c h cc cpp hpp cs go java kt kts rs scala swift tf tfvars hcl graphql"),
    "script": (literals.SCRIPT, "rb pl pm php"),
    "sql": (literals.SQL, "sql"),
    "csv": (literals.CSV, "csv"),
    "yaml": (literals.CONFIG, "yaml yml"),
    "toml": (literals.CONFIG, "toml"),
    "shell": (literals.SHELL, "sh bash zsh bashrc zshrc profile envrc"),
    "markup": (literals.CONFIG, "html htm xhtml xml svg plist csproj config resx xsd"),
}
_NEEDS_YAML_QUOTES = re.compile(r"""\A[][{}#&*!|>'"%@`,]|\A[-?:] |: | #|:\Z|\n""")
_CONTEXT = 200
# Each search reads the whole file.
_MOST_SEARCHES = 1000


class SavedFile:
    """What a file holds now. It is read when a value first needs it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._searches_left = _MOST_SEARCHES

    @cached_property
    def text(self) -> str:
        return text_at(self.path)

    @cached_property
    def lines(self) -> set[str]:
        return {line.strip() for line in self.text.split("\n")}

    def seems_to_hold(self, piece: str) -> bool:
        self._searches_left -= 1
        return self._searches_left >= 0 and piece in self.text


class FileForms:
    """The forms of the values in one text that goes into a file."""

    def __init__(self, file: SavedFile, text: str, lookup: Callable[[str], Entry | None]) -> None:
        suffix = file.path.name.rpartition(".")[2].lower()
        self._kind = next((kind for kind, (_, listed) in _KINDS.items() if suffix in names(listed)), "")
        self._literals = Literals(text, _KINDS[self._kind][0] if self._kind else literals.CONFIG)
        self._has_heredoc = "<<" in text
        self._file = file
        self._text = text
        self._lookup = lookup

    def is_code(self, placeholder: re.Match[str]) -> bool:
        """Whether it stands in a program, outside any string or comment."""
        is_program = self._kind in ("python", "javascript", "script", "sql")
        return is_program and not self._literals.at(placeholder.start()).opener

    def form(self, placeholder: re.Match[str]) -> str:
        entry, (start, end) = self._lookup(placeholder[0]), placeholder.span()
        if not entry:
            return placeholder[0]
        before = self._text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
        after = self._text[end : end + _CONTEXT].partition("\n")[0]
        literal = self._literals.at(start)
        fitting = self._fitting(entry, literal, before, after)
        if fitting == entry.exact == entry.decoded:
            return fitting
        if start in self._in_saved_lines:
            return entry.exact
        return self._as_the_file_has_it(entry, fitting, before, after) or fitting

    @cached_property
    def _in_saved_lines(self) -> set[int]:
        """The placeholders in lines that the file already has, with each value as it stood."""

        def exact(match: re.Match[str]) -> str:
            return entry.exact if (entry := self._lookup(match[0])) else match[0]

        lines = re.finditer("[^\n]+", self._text)
        saved = (line for line in lines if PLACEHOLDER.sub(exact, line[0]).strip() in self._file.lines)
        return {line.start() + found.start() for line in saved for found in PLACEHOLDER.finditer(line[0])}

    def _as_the_file_has_it(self, entry: Entry, fitting: str, before: str, after: str) -> str:
        """Whatever the file does with this value in a like spot is right, also in a format unknown to pii."""
        if not before:
            return ""
        forms = (entry.exact, fitting, entry.decoded, json.dumps(entry.decoded)[1:-1])
        return next((form for form in forms if self._file.seems_to_hold(before + form + after[:1])), "")

    def _fitting(self, entry: Entry, literal: Literal, before: str, after: str) -> str:
        exact, value = entry.exact, entry.decoded
        if exact != value and value in (unquote(exact), unquote_plus(exact)):
            value = exact if re.search(r"(?://|[?&][^\s=]+=)[^\s\"']*\Z", before) else value
        elif exact != value and html.unescape(exact) == value:
            value = exact if self._kind == "markup" else value
        elif exact != value and not re.search(r"""\\|''|\"\"""", exact):
            value = exact
        if self._kind == "markup":
            return value if value == exact != entry.decoded else _in_markup(value, literal, before)
        if literal.opener not in ("'", '"', "`"):
            return value if literal.opener else self._unquoted(value, before, after)
        if "\\" in exact and exact != value and self._keeps_escapes(exact, literal):
            return exact
        return self._quoted(value, literal)

    def _keeps_escapes(self, exact: str, literal: Literal) -> bool:
        if self._kind in ("csv", "sql", "shell") or "r" in literal.prefix:
            return False
        if literal.opener == '"' and self._kind:
            return bool(re.fullmatch(r'(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+', exact))
        escapes = literal.opener == '"' or self._kind in ("python", "javascript")
        return escapes and literal.opener not in re.sub(r"\\.", "", exact)

    def _quoted(self, value: str, literal: Literal) -> str:
        quote, kind = literal.opener, self._kind
        if kind in ("sql", "csv") or (kind, quote) == ("yaml", "'"):
            return value.replace(quote, quote * 2)
        if kind == "shell":
            return value.replace("'", "'\\''") if quote == "'" else re.sub(r'[\\"$`]', r"\\\g<0>", value)
        if not kind or (kind, quote) in (("toml", "'"), ("c", "`")) or "r" in literal.prefix:
            return value
        if kind == "script":
            return re.sub(r"[\\']" if quote == "'" else r'[\\"$]|#(?=\{)', r"\\\g<0>", value)
        escaped = backslashed(value, "`$" if quote == "`" else quote)
        return escaped.replace("{", "{{").replace("}", "}}") if "f" in literal.prefix else escaped

    def _unquoted(self, value: str, before: str, after: str) -> str:
        whole_field = before[-1:] in ("", ",") and after[:1] in ("", ",", "\r")
        if self._kind == "csv" and whole_field and re.search('[,"\n]', value):
            return '"' + value.replace('"', '""') + '"'
        whole_scalar = before.endswith((": ", "- ")) and not after.strip()
        if self._kind == "yaml" and whole_scalar and _NEEDS_YAML_QUOTES.search(value):
            return json.dumps(value, ensure_ascii=False)
        if self._kind == "shell" and not self._has_heredoc:
            return value if re.fullmatch(r"[\w@%+=:,./-]+", value) else shlex.quote(value)
        return value


def _in_markup(value: str, literal: Literal, before: str) -> str:
    escaped = html.escape(value, quote=False)
    in_tag = before.rfind("<") > before.rfind(">") and literal.opener in ("'", '"')
    return escaped.replace(literal.opener, html.escape(literal.opener)) if in_tag else escaped
