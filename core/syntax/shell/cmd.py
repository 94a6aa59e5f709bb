"""Rewrites a line for cmd as the PowerShell that does the like. `del`, `copy` and `type` exist in both."""

import re

_WORD = r'(?:"[^"\n]*"?|\^.|[^\s&|<>()"^])+'
_TOKEN = re.compile(
    rf"""(?P<sign>\d?>>?(?:&\d)?|<)|(?P<end>&&?|\|\|?|[()\n])|@?set\s+"?(?P<name>\w+)=(?P<value>[^"&|\n]*)"?
    |@?(?:call|else|if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+)?{_WORD}|for\s[^\n]{{,400}}?\sdo)\s
    |/\w(?::\S+)?(?!\S)|@?(?P<word>{_WORD})""",
    re.IGNORECASE | re.VERBOSE,
)


def as_powershell(line: str) -> str:
    """Conditions, loops' heads and one-letter switches are left out."""
    pieces = [";"]
    for token in _TOKEN.finditer(line):
        starts = pieces[-1] in (";", "|")
        if token["end"] and not starts:
            pieces.append("|" if token["end"] == "|" else ";")
        elif token["name"]:
            pieces.append(f"$env:{token['name']} = {_quoted(token['value'])}")
        elif token["word"]:
            pieces.append(f"& {_quoted(token['word'])}" if starts else _quoted(token[0]))
        elif token["sign"]:
            pieces.append(token["sign"])
    return " ".join(pieces)


def _quoted(word: str) -> str:
    text = re.sub(r"[`$“”„]", r"`\g<0>", re.sub(r'"|\^([^"])', r"\1", word))
    return '"' + re.sub(r"%(\w+)%", r"${env:\1}", text) + '"'
