"""Rewrites PowerShell as the bash that does the like, so that the same rules judge it. It is never run."""

import re
import shlex

from pii.core.guard.shell.syntax import Unparsable

_TOKEN = re.compile(
    r"""\s*?(?P<end>\n|;|&&|\|\||[{}]|\Z)|\s*(?:(?P<operator>\||\d?>>?(?:&\d)?)|(?P<open>[$@]?\()|(?P<close>\))|\#[^\n]*|`\r?\n
    |(?P<word>@'.*?\n'@|@".*?\n"@|(?:'(?:[^']|'')*+'|"(?:[^"`]|`.|"")*+"|\$\{[^}]*\}|[^\s'"|;(){}>`]|`[^\r\n])++))""",
    re.VERBOSE | re.DOTALL,
)
_PROGRAMS = {
    "curl": "invoke-webrequest invoke-restmethod iwr irm",
    "cat": "get-content gc type import-csv",
    "tee": "set-content add-content out-file sc ac tee-object clear-content export-csv new-item ni",
    "rm": "remove-item del erase ri rd",
    "mv": "move-item rename-item move ren mi",
    "cp": "copy-item copy cpi",
    "echo": "write-output write-host write",
    "grep": "select-string sls",
    "ls": "get-childitem gci dir get-item test-path",
    "cd": "set-location sl",
    "pkill": "stop-process spps",
    "pbcopy": "set-clipboard scb",
    "mail": "send-mailmessage",
    "eval": "invoke-expression iex",
}
_TRANSLATED = {name: program for program, listed in _PROGRAMS.items() for name in listed.split()}
_PARAMETERS = {
    **{"-uri": "--url", "-method": "-X", "-infile": "-T", "-form": "-T", "-body": "-d", "-outfile": "-o"},
    **{"-headers": "-H", "-contenttype": "-H", "-path": "", "-literalpath": "", "-filepath": ""},
    **{"-destination": "", "-value": "", "-recurse": "", "-force": "", "-usebasicparsing": ""},
}
_KEYWORDS = (
    "if",
    "elseif",
    "else",
    "for",
    "foreach",
    "while",
    "do",
    "until",
    "function",
    "switch",
    "case",
    "select",
)


def as_bash(source: str) -> str:
    statements: list[list[str]] = [[]]
    pieces, position = [], 0
    while position < len(source):
        token = _TOKEN.match(source, position)
        if not token:
            raise Unparsable
        position, words = token.end(), statements[-1]
        if token["word"]:
            words += _translate(token["word"], words)
        elif token["open"]:
            statements.append([])
        elif token["close"] and len(statements) > 1:
            inner = " ".join(statements.pop()).rstrip(";| ")
            statements[-1].append(f'"$({inner or ":"})"')
        elif token["operator"]:
            words.append(token["operator"])
        elif token["end"] is not None and words and words[-1] not in (";", "|"):
            words.append(";")
    if len(statements) > 1:
        raise Unparsable
    pieces = " ".join(statements[0])
    return re.sub(r"(?<!\S)(\w+)= ", r"\1=", re.sub(r"(^|; )\| ", r"\1", pieces))


def _translate(word: str, earlier: list[str]) -> list[str]:
    starts = not earlier or earlier[-1] in (";", "|")
    lower = word.lower()
    if word == "=" and earlier and (variable := re.fullmatch(r"''\"\$\{(\w+)\}\"''", earlier[-1])):
        earlier[-1] = f"{variable[1]}="
        return []
    if (starts and word in ("&", ".")) or not _PARAMETERS.get(lower, word):
        return []
    if earlier and re.fullmatch(r"\w+=", earlier[-1]) and lower in _TRANSLATED:
        earlier[-1] = ";" if len(earlier) > 1 and earlier[-2] != ";" else ""
        starts = True
    if starts:
        word = f"{word}_" if lower in _KEYWORDS else _TRANSLATED.get(lower, word)
    return [_quoted(_PARAMETERS.get(lower, word))]


def _quoted(word: str) -> str:
    text = (
        re.sub(r"""['"`]""", "", word).replace("\\", "/") if word[0] != "'" else word[1:-1].replace("''", "'")
    )
    text = re.sub(r"(?i)^(?:~|\$home\b|\$env:(?:userprofile|home)\b)", "$HOME", text)
    parts = [text] if word[0] == "'" else re.split(r"(?i)\$(?:env:)?(\w+)", text)
    return "".join(f'"${{{part}}}"' if index % 2 else shlex.quote(part) for index, part in enumerate(parts))
