"""What has a meaning of its own in each of bash's contexts. The name of a group says how it is respelled."""

import re


def _either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.DOTALL)


WORD_END = r"(?=[\s;&|()<>]|\Z)"
_EXPANSIONS = (
    r"(?P<joined>\\\n)",
    r"\\.",
    r"(?P<backticks>`(?:[^`\\]|\\.)*+`)",
    r"(?P<empty>\$\(\s*\))",
    r"(?P<sum>\$\(\()",
    r'(?P<open>\$\(|")',
    r"(?P<default>\$\{(?:BASH_SOURCE\[0\]|\w+\[@\](?=\})|\w+)(?:(?=\})|:?[-=?]))",
    r"(?P<parameter>\$\{(?:[#!](?=[\w@*]))?(?:(?P<name>\w+|[@*])|[#?!$-])?)",
    r"\$(?:\w+|[@*#?!$-])",
)
_DOLLAR = r"""(?P<dollar>\$(?![\['"]))"""
_IN_WORDS = (r"\$'(?:[^'\\]|\\.)*+'", "'[^']*'", *_EXPANSIONS, _DOLLAR)
_LINES = (r"(?P<comment>#)", r"(?P<newline>\n)")
_PROCESS = r"(?P<process>[<>]\()"
_EXTGLOB = r"(?P<extglob>[?*+@!]\((?!\)))"
# An unmatched quote is left as it is, so that the grammar rejects it.
_PUNCTUATION = r"(?P<literal>[^\w\s'`$])"
_KEYWORDS = "if|then|elif|else|fi|while|until|do|done|for|select|case|esac|function|time|coproc"

_CODE = _either(
    *_IN_WORDS,
    *_LINES,
    _PROCESS,
    _EXTGLOB,
    r"(?P<string><<<[ \t]*)",
    r"""<<(?P<tabs>-?)[ \t]*(?P<delimiter>(?:'[^']*'|"[^"]*"|\\.|[^\s;&|<>()'"\\])++)""",
    r"(?P<redirect>(?:(?<!\S)\d(?!<<))?(?:<>|[<>]&|&>>?|>[|>]?|<))",
    r"(?P<next_arm>;;&?|;&)",
    r"(?P<separator>&&|\|[|&]?|[;&])",
    r"(?P<array>=\()",
    r"(?P<literal>(?<!\S)=[=~])",
    r"(?P<definition>\([ \t]*\))",
    r"(?P<subshell>\(\(?)",
    r"(?P<close>\))",
    rf"(?P<keyword>(?:\b(?:{_KEYWORDS})|\[\[?|[{{}}!]){WORD_END})",
)
TOKENS = {
    **dict.fromkeys(("", "(", "$(", "=(", "arm"), _CODE),
    '"': _either('(?P<close>")', *_EXPANSIONS, r"(?P<dollar>\$(?!\[))"),
    "${-": _either(r"(?P<close>\})", *_IN_WORDS, _PROCESS, "(?P<literal>[();|&<>{#])"),
    "${": _either(r"(?P<close>\})", *_IN_WORDS, _PROCESS, r"(?P<operator>[^\w'`])"),
    "((": _either(*_IN_WORDS[:-1], r"(?P<bracket>[()])", r"[^\W\d]\w*"),
    "[[": _either(rf"(?P<close>(?<![^\s)])\]\]{WORD_END})", *_IN_WORDS, *_LINES, _PROCESS, _PUNCTUATION),
    "@(": _either(*_IN_WORDS, r"(?P<extglob>\()", r"(?P<close>\))", r"(?P<blank>\s)", _PUNCTUATION),
    "case": _either(*_IN_WORDS, *_LINES, r"(?P<patterns>(?<!\S)in(?![^\s(]))"),
    "pattern": _either(
        *_IN_WORDS,
        *_LINES,
        _EXTGLOB,
        rf"(?P<keyword>\besac{WORD_END})",
        r"(?P<arm>[()|;&<>])",
        _PUNCTUATION,
    ),
}
"""By what opened the context. `${-` is a variable with at most a default, and `arm` is a branch of `case`."""
