"""Languages and file formats, and how each writes text. The facts are in `data/*_formats.toml`."""

import html
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import PurePath
from string import punctuation
from typing import Any
from urllib.parse import quote

_CONTROLS = {"\n": "n", "\r": "r", "\t": "t"}
_ENTITIES = {'"': "&quot;", "'": "&#39;"}


@dataclass(frozen=True, eq=False)
class Style:
    """One way to write text: a kind of string, a bare field or a comment. Most fields are patterns."""

    node: str = ""
    """The end of its path in the grammar's tree, or its Pygments token."""
    opens: str = ""
    """How it starts."""
    after: str = ""
    """What stands right before it."""
    pattern: str = ""
    """All of it, with its content as the group `text`. Only needed where that is not between plain quotes."""

    slash: str | None = None
    """What gets a backslash, beside the closing quote, backslashes, tabs and line breaks."""
    entities: str | None = None
    """What becomes a character reference, beside the closing quote, `&`, `<` and `>`."""
    double: str = ""
    swap: Mapping[str, str] = field(default_factory=dict)
    ascii_only: bool = False

    forbids: str = ""
    """What no value may form, alone or with the text beside it."""
    separators: str = ""
    """The characters that would end it."""
    trims: bool = False
    """Whether the reader loses line breaks, or the blanks at a value's ends."""
    unknown: str = ""
    """The parts of it that follow other rules."""

    requote: Sequence[str] = ()
    """The quotes to try for a value that this style cannot hold."""
    active: str = ""
    """What has a meaning here that other quotes would not give it."""
    quote: str = ""
    """The quote by which `requote` names this style."""

    holds: str = ""
    """The format of its content."""
    reread: str = ""
    """The format that knows this part of the file."""

    def escaped(self, value: str, closing: str) -> str:
        ending = f"|{re.escape(closing)}" if closing else ""
        if self.slash is not None:
            special = rf"[\\\n\r\t]{ending}|{self.slash or '(?!)'}"
            value = re.sub(special, lambda found: "\\" + _CONTROLS.get(found[0], found[0]), value)
        if self.entities is not None:
            value = re.sub(rf"[&<>\r]{ending}|{self.entities or '(?!)'}", _reference, value)
        if self.double:
            value = re.sub(self.double, r"\g<0>\g<0>", value)
        if self.swap:
            value = re.sub("|".join(map(re.escape, self.swap)), lambda found: self.swap[found[0]], value)
        return re.sub("[^ -~]", _code_units, value) if self.ascii_only else value


def _reference(found: re.Match[str]) -> str:
    return html.escape(found[0]) if found[0] in "&<>" else _ENTITIES.get(found[0], f"&#{ord(found[0])};")


def _code_units(found: re.Match[str]) -> str:
    return "".join(f"\\u{unit}" for unit in found[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split())


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    styles: Sequence[Style] = ()
    """The first that fits counts."""
    files: str = ""
    """Globs for the ends of paths, in lower case."""
    when: str = ""
    """What such a file must also hold."""
    runs: str = ""
    """The programs that read it, as a `#!` line or a command names them."""
    looks: str = ""
    """How a string of another language starts when it holds this one."""

    grammar: str = ""
    """For tree-sitter. With neither this nor `lexer`, the styles' patterns are the whole grammar."""
    lexer: str = ""
    """For Pygments."""
    hides: Sequence[str] = ()
    """What the grammar cannot read, and the character that stands in for it."""
    is_program: bool = False
    """Whether what no style covers is code."""
    code: str = ""
    """The nodes within a string that are code again."""

    holds: Mapping[str, str] = field(default_factory=dict)
    """The format of a string's content, by what stands right before the string."""
    doubles_dollar: bool = False
    is_prose: bool = False


@cache
def formats() -> Mapping[str, Format]:
    """A format can be `like` another, and a style like one under `[shared]`."""
    tables: dict[str, Any] = {}
    for name in ("shared", "code", "data"):
        tables |= tomllib.loads(
            (resources.files(__package__) / f"data/{name}_formats.toml").read_text("utf-8")
        )
    shared, found = tables.pop("shared"), {}
    for name, table in tables.items():
        table = {**tables.get(table.get("like"), {}), "files": "", "runs": "", "looks": "", **table}
        styles = [{**shared.get(style.get("like"), {}), **style} for style in table.get("styles", ())]
        table["styles"] = [Style(**_without_like(style)) for style in styles]
        found[name] = Format(name, **_without_like(table))
    return found


def _without_like(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: item for key, item in table.items() if key != "like"}


def format_of(path: PurePath, text: str) -> Format:
    lowered = PurePath(str(path).lower())
    named = [known for known in formats().values() if any(map(lowered.match, known.files.split()))]
    for known in sorted(named, key=lambda known: not known.when):
        if re.search(known.when, text):
            return known
    if shebang := re.match(r"#!\S*?(?:env(?: +-\S+)* +)?([a-z]+)[\d.]*\s", text):
        return format_run_by(shebang[1])
    return formats()["unknown" if "." in path.name else "text"]


def format_run_by(program: str) -> Format:
    return next(
        (known for known in formats().values() if program in known.runs.split()), formats()["unknown"]
    )


def format_named(name: str) -> Format:
    """By its own name, its program or its files' ending, as a fence in Markdown has it."""
    by_ending = format_of(PurePath(f"a.{name}"), "")
    return formats().get(name.lower()) or (format_run_by(name) if by_ending.name == "unknown" else by_ending)


def written_forms(value: str) -> set[str]:
    """The ways in which restoring may write a value into a file, by which it is known again there."""
    if not re.search(r"[^\w .@-]", value):
        return {value}
    in_url = {quote(value, safe, errors="replace") for safe in ("", "@", "/:@+=,")}
    escaped = {style.escaped(value, closing) for style, closing in _escaping()}
    # Compose and Make double a dollar sign, and Python's INI files a percent sign, on top of another escape.
    doubled = {form.replace("$", "$$") for form in escaped if "\\$" not in form and "$$" not in form}
    doubled |= {form.replace("%", "%%") for form in in_url}
    return {value, value.replace("'", "'\\''"), *in_url, *escaped, *doubled}


@cache
def _escaping() -> list[tuple[Style, str]]:
    """One style and closing quote for each way to escape."""
    styles = (style for known in formats().values() for style in known.styles)
    pairs = ((style, closing) for style in styles for closing in ("", *"'\"`"))
    return list(
        {
            style.escaped(f"{punctuation} ${{é??", closing): (style, closing) for style, closing in pairs
        }.values()
    )
