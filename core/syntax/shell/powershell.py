"""Rewrites PowerShell as the bash that does the like, so that the same rules judge it. It is never run."""

import re
import shlex

from pii.core.syntax.programs import cmdlets
from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.shell.options import names

_TOKEN = re.compile(
    r"""[ \t\r]*(?:(?P<end>[\n;{}]|&&|\|\||\Z)|(?P<pipe>\|)|(?P<redirect>\d?>>?(?:&\d)?)|\#[^\n]*|`\r?\n
    |(?P<open>[$@]?\()|(?P<close>\))|\$(?:env:)?(?P<assigned>\w+)\s*=
    |(?P<word>@'.*?\n'@|@".*?\n"@|(?:'[^']*'|"(?:[^"`]|`.)*+"|\$\{[^}]*\}|[^\s'"|;(){}>`]|`[^\r\n])++))""",
    re.VERBOSE | re.DOTALL,
)
_OPTIONS = {
    **{"-uri": "--url", "-method": "-X", "-infile": "-T", "-form": "-T", "-body": "-d"},
    **{"-outfile": "-o", "-headers": "-H", "-contenttype": "-H"},
}
_DROPPED = "& . -path -literalpath -filepath -destination -value -recurse -force -usebasicparsing"


def as_bash(source: str) -> str:
    # One list of words for each bracket or assignment that is open, the outermost first.
    levels: list[list[str]] = [[]]
    position, source = 0, source + "\n"
    while position < len(source):
        if not (token := _TOKEN.match(source, position)):
            raise Unparsable
        position = token.end()
        _take(token, levels)
    if len(levels) > 1:
        raise Unparsable
    return " ".join(levels[0])


def _take(token: re.Match[str], levels: list[list[str]]) -> None:
    kind = token.lastgroup
    while kind in ("end", "close") and levels[1:] and levels[-1][:1] and levels[-1][0].endswith("="):
        name, *value = levels.pop()
        levels[-1].append(name + _substitution(value))
    words = levels[-1]
    starts_command = not words or words[-1] in (";", "|") or words[-1].endswith("=")
    if kind == "word" and token[kind].lower() not in names(_DROPPED):
        known = cmdlets() if starts_command else _OPTIONS
        words.append(_quoted(known.get(token[kind].lower(), token[kind])))
    elif kind in ("open", "assigned"):
        levels.append([f"{token[kind]}="] if kind == "assigned" else [])
    elif kind == "close" and len(levels) > 1:
        inner = levels.pop()
        levels[-1].append(_substitution(inner))
    elif kind == "redirect" or (kind in ("pipe", "end") and not starts_command):
        words.append(";" if kind == "end" else token[kind])


def _substitution(words: list[str]) -> str:
    is_value = len(words) == 1
    return words[0] if is_value else f'"$({" ".join(words) or ":"})"'


def _quoted(word: str) -> str:
    """Always in quotes, so that bash takes none of PowerShell's keywords for its own."""
    if word.startswith("'"):
        return "''" + shlex.quote(word[1:-1].replace("''", "'"))
    text = re.sub(r"""['"`]""", "", word).replace("\\", "/")
    text = re.sub(r"(?i)^(?:~|\$home\b|\$env:(?:userprofile|home)\b)", "$HOME", text)
    parts = enumerate(re.split(r"(?i)\$(?:env:)?(\w+)", text))
    return "''" + "".join(f'"${{{part}}}"' if index % 2 else shlex.quote(part) for index, part in parts)
