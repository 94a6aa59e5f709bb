"""Labels with no colon before their value: `put("surname", "x")`, `surname == "x"`, one under the other."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick

from pii.core.detect.fields.field import Field
from pii.core.detect.text.normalise import Normalised
from pii.core.detect.vocabulary import phrases

# Only a word that ends in one of these is tried as a label.
_ENDINGS = phrases(
    "name, password, passwd, pwd, secret, token, key, phone, phone_number, phonenumber, mobile, birth, "
    "birthdate, birth_date, dob, ssn, iban, street"
)
_FINDER = AhoCorasick(
    [form for ending in _ENDINGS for form in (ending, ending.title(), ending.upper())] + ["phoneNumber"]
)
_QUOTED = r"""["']%?(?P<quoted>[^"'\n%]{2,100}+)%?["'](?!\s*:\s)"""
_AFTER_LABEL = re.compile(
    rf"""(?:
        (?P<listed>["'](?:,\ ?|\n\ *+\d++\)\ ))                                # arguments, lists, Redis
      | \]?["']\)\.(?:fill|type|send_?[kK]eys|setText|val)\(                   # browser tests
      | ";s:\d++: | "\]=>\s++string\(\d++\)\                                   # PHP
      | (?:\(\))?\)?(?:\ (?:===?|!==?|(?i:i?like))\ |\.to(?:Be|Equal)\(|\.equals\()  # comparisons
      | (?::\ [&\w'<>?\ ]{{1,30}}=|\ string\ =|\[\d*+\]\ =|\ <-|\ \?=)\ ?         # declarations
      | [(\ ]                                                                  # setters, EDN, test steps
    ){_QUOTED}
    | (?:\n|"\n\n|\]\ =>\ )(?P<bare>[^\n:=]{{2,60}}+)(?:\n|\Z)                 # lines, form data, PHP
    """,
    re.VERBOSE,
)
_LABEL = re.compile(r"""(?:(?<=["'\n])[A-Za-z]++(?: [A-Za-z]++)? )?[\w.-]++\Z""")
_EXPECTED = re.compile(rf"assertEquals?\({_QUOTED}, [\w.]*?(\w++)(?:\(\))?\)")
_TITLED = re.compile(r"(?:[^\W\d_a-z]['’]?[^\W\d_]*[^\W\d_A-Z][ -]?)++")
_LONGEST_LABEL = 50


def read(source: Normalised) -> Iterator[Field]:
    """None counts as quoted, since the next string is as often another key, a type or a default."""
    text = source.text
    for _, _, end in _FINDER.find_matches_as_indexes(text, overlapping=True):
        found = _AFTER_LABEL.match(text, end)
        if found and _is_data(found["quoted"] or found["bare"]) and (label := _label(text, end, found)):
            yield Field(label, *found.span("quoted" if found["quoted"] else "bare"))
    for check in _EXPECTED.finditer(text):
        if _is_data(check["quoted"]):
            yield Field(check[2], *check.span("quoted"))


def _label(text: str, end: int, found: re.Match[str]) -> str:
    label = _LABEL.search(f"\n{text[max(end - _LONGEST_LABEL, 0) : end]}")
    if not label:
        return ""
    is_whole_line = label.string[label.start() - 1] == "\n"
    # With a capital or a space, a string before a comma is a heading in a list of headings.
    is_heading = found["listed"] and (" " in label[0] or label[0].istitle())
    return "" if is_heading or (text[end] == "\n" and not is_whole_line) else label[0]


def _is_data(value: str) -> bool:
    return any(map(str.isdigit, value)) or _TITLED.fullmatch(value) is not None
