"""Secrets that a field's name gives away. The same line is a secret in config and a variable in code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pii.core.detect.document import Document, Field
from pii.core.detect.secrets.hints import kind_of, mentions_vendor, telling_words
from pii.core.detect.secrets.randomness import is_random, is_well_mixed, wordiness
from pii.core.detect.secrets.values import (
    CONSTANT,
    MIN_PASSWORD,
    MIN_SPOKEN,
    MIN_TOKEN,
    is_expression,
    is_literal,
    is_message,
    is_password_like,
    is_token,
)
from pii.core.detect.vocabulary import is_ordinary, word_list
from pii.core.spans import Span

_NAME = re.compile(r"[A-Za-z_$][\w$]*+")
_VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+\d?)+_?\d?|[a-z]*[Pp]ass(?:wor)?d\d")
_TYPE = re.compile(r"[A-Za-z]*(?:Str|String|Type|Field|Input|Bytes|Text|Buffer|Schema|Data)")
_RESOURCE = re.compile(r"[A-Z_]+|\d{1,7}|[a-z]+[-_.][a-z]+|(?:[a-z]+-)+(?:secrets?|creds|tls)(?:-v?\d)?")
_LAST_ARGUMENT = re.compile(r"[\w$-]++(?=[)\]]+(?:[\s:;,.(\]{]|$))")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|bot|apikey|api-key|key|ssws|splunk|ntlm|negotiate|oauth) +")
# In `"password=" + name + "&"`, the quote after the label closes a string.
_BETWEEN_STRINGS = re.compile(r"\s|[+,;)%.}\]]\s|\+[\w.()]+\+$|\)+[.;,]?(?:$|\w+\()")
_CONFIG_LEAD = re.compile(r"[\w.-]+ ?= ?|[ -]*[\w.-]+: +")
_DATA_LEAD = re.compile(r"(?:>|(?:[;?&]|--)[\w.-]+=)$")
_APP_PASSWORD = re.compile(r"(?!.*\b(?:this|with|must|your)\b)[a-z]{4}(?: [a-z]{4}){3}")
_COOKIES = re.compile(r"""[Cc]ookie["']?(?:: ?| ?= ?| )["']?([\w.-]++=[^\n']++)""")
_COOKIE_VALUE = re.compile(r"""="?([^\s;",]{12,}+)""")
_LEAD, _SEED_WORDS = 120, 12


@dataclass(frozen=True, repr=False)
class _Assignment:
    field: Field
    value: str
    lead: str
    """The line up to the value."""
    ends_line: bool

    @property
    def last_word(self) -> str:
        return telling_words(self.field.label)[-1]

    @property
    def is_setting(self) -> bool:
        """`NAME=value`, as in a shell or an `.env` file."""
        is_tight = self.lead.rstrip("\"'").endswith(f"{self.field.label}=")
        return is_tight and CONSTANT.fullmatch(self.field.label) is not None

    @property
    def is_config_line(self) -> bool:
        """YAML or INI. Python's assignments are mostly indented, and JavaScript's end in a comma."""
        return self.ends_line and _CONFIG_LEAD.fullmatch(self.lead) is not None

    @property
    def is_argument(self) -> bool:
        """Lines of code with as many commas can pass for a table."""
        is_header = re.fullmatch(r"[\w .-]{1,40}", self.field.label) and not self.field.label.endswith(".")
        in_call = ("(" in self.lead and self.lead.endswith(", ")) or re.match(r"[a-z_.]{4,}\(", self.value)
        return self.field.cell and bool(in_call or not is_header)

    @property
    def may_be_code(self) -> bool:
        return not (self.field.quoted or self.field.cell or self.is_setting)


def in_fields(document: Document) -> Iterator[Span]:
    text = document.text
    for field in document.fields:
        kind = kind_of(field.label)
        if kind in ("", "public") or "@" in field.label[1:]:
            continue
        scheme = _SCHEME.match(text, field.start, field.end) if kind == "token" else None
        start = scheme.end() if scheme else field.start
        lead = text[max(field.start - _LEAD, 0) : field.start].rpartition("\n")[2]
        ends_line = text[field.end : field.end + 1] in ("", "\n")
        if secret := _secret_of(_Assignment(field, text[start : field.end], lead, ends_line), kind):
            yield Span(start, start + len(secret), "secret", f"{kind}-field")


def in_cookies(document: Document) -> Iterator[Span]:
    for header in _COOKIES.finditer(document.text):
        for value in _COOKIE_VALUE.finditer(document.text, *header.span(1)):
            if is_random(value[1]):
                yield Span(*value.span(1), "secret", "cookie")


def _secret_of(assignment: _Assignment, kind: str) -> str:
    """The value, or the start of it that is the secret, or nothing."""
    value, field = assignment.value, assignment.field
    if (
        not value.strip()
        or value.startswith("-----BEGIN")
        or (field.quoted and _BETWEEN_STRINGS.match(value))
    ):
        return ""
    if assignment.is_argument:
        return ""
    if assignment.may_be_code and (argument := _LAST_ARGUMENT.match(value)):
        return argument[0] if kind != "hint" and _is_plainly_secret(argument[0]) else ""
    if assignment.may_be_code and is_expression(value) and not _only_resembles_code(assignment):
        return ""
    if kind == "hint":
        return value if _is_named_key(assignment) else ""
    if (
        " " in value
        and not (field.quoted or field.cell)
        and not (kind == "password" and _is_phrase(assignment))
    ):
        return _first_word(assignment, kind)
    is_secret = _is_password(assignment) if kind == "password" else _is_credential(assignment)
    return value if is_secret else ""


def _is_plainly_secret(value: str) -> bool:
    return len(value) >= MIN_TOKEN and is_password_like(value) and "_" not in value


def _only_resembles_code(assignment: _Assignment) -> bool:
    """A generated password holds brackets and dots too, and people join words with dots."""
    value = assignment.value
    if not assignment.is_config_line or " " in value or not any(map(str.isdigit, value)):
        return False
    is_call = value.endswith(("(", "[", ")", "]", ">"))
    return not is_call and (wordiness(value) < 0.4 or (value[0].isupper() and value[-1].isdigit()))


def _first_word(assignment: _Assignment, kind: str) -> str:
    """What follows is a command, or the rest of a sentence."""
    word = assignment.value.split()[0].rstrip(",;.")
    if kind == "token" and assignment.is_setting and assignment.ends_line and not is_token(word):
        return assignment.value if _is_credential(assignment) else ""
    if kind == "token":
        return word if is_token(word) else ""
    if assignment.is_setting:
        return word if is_literal(word) else ""
    return word if is_password_like(word) and assignment.field.label.strip(" -") != "PASS" else ""


def _is_named_key(assignment: _Assignment) -> bool:
    """Under a name like `acme_key`, a key may be short or hold any punctuation."""
    value, words = assignment.value, telling_words(assignment.field.label)
    is_named = (len(words) > 1 and assignment.field.label.count(" ") < 3) or assignment.lead.endswith(
        ("?key=", "&key=")
    )
    if not (words[-1] == "salt" or mentions_vendor(words[-1:]) or (is_named and words[-1] in ("key", "api"))):
        return False
    body = max(re.split("[-_:|=]", value), key=len)
    is_plain = body.isalnum() and not body.isalpha() and len(body) >= (16 if body.isdigit() else 10)
    is_drawn = (is_plain and wordiness(value) < 0.2) or is_well_mixed(value)
    return len(value) <= 200 and len(value.split()) == 1 and is_drawn and is_literal(value)


def _is_credential(assignment: _Assignment) -> bool:
    """`token = "punctuation"` is a parser's, but nobody names a word `client_secret`."""
    value = assignment.value
    if is_token(value):
        return True
    is_data = assignment.field.quoted or (assignment.is_config_line and is_password_like(value))
    is_certain = assignment.is_setting or (is_data and assignment.last_word in ("secret", "key", "apikey"))
    if not (is_certain and len(value) >= MIN_SPOKEN and value.isascii() and is_literal(value)):
        return False
    if " " in value:
        return wordiness(value) < 0.4 or (assignment.last_word == "secret" and _is_phrase(assignment))
    return not is_ordinary(value) and not _RESOURCE.fullmatch(value)


def _is_password(assignment: _Assignment) -> bool:
    value = assignment.value
    if len(value) < MIN_PASSWORD or not is_literal(value):
        return False
    if assignment.last_word == "pin":
        return value.isdigit()
    if " " in value:
        words = [word.strip(".,:()") for word in value.split()]
        return _is_phrase(assignment) or (len(words) <= 4 and any(map(is_password_like, words)))
    if value.isdigit() or not value.isascii():
        is_count = assignment.field.label.lower() == "pass" and not assignment.is_setting
        return (
            re.search(r"[!-@]", value.rstrip("!?:.").replace("-", "").replace("'", "")) is not None
            and not is_count
        )
    if not _NAME.fullmatch(value):
        return True
    is_variable = assignment.may_be_code and _VARIABLE.fullmatch(value)
    return (is_password_like(value) and not is_variable) or _is_plain_password(assignment)


def _is_phrase(assignment: _Assignment) -> bool:
    """Several words that are the password, and not a sentence about it."""
    value, field = assignment.value, assignment.field
    words = value.split()
    if (assignment.is_setting and field.quoted) or _APP_PASSWORD.fullmatch(value):
        return True
    is_data = field.quoted or field.cell or (all(map(str.isalnum, words)) and " " not in field.label)
    if re.search(r"(?i)phrase|mnemonic|psk", field.label):
        return is_data and (len(words) >= _SEED_WORDS or not is_message(value))
    # A translation is in sentence case, and in another language.
    is_english = 2 * sum(is_ordinary(word.removesuffix("s")) or word.isdigit() for word in words) > len(words)
    is_cased_evenly = value.isascii() and (value.islower() or value.istitle())
    is_long = (
        len(words) > 2 or assignment.is_setting or assignment.last_word == "secret" or words[-1].isdigit()
    )
    return is_data and is_long and (is_english or is_cased_evenly) and not is_message(value)


def _is_plain_password(assignment: _Assignment) -> bool:
    """A bare word is a password in config, but a variable or a type in code."""
    value, field = assignment.value, assignment.field
    if assignment.is_setting or field.cell:
        return True
    if assignment.last_word == "pass" or " " in field.label or CONSTANT.fullmatch(value):
        return False
    if value.lower() in word_list("technical_words"):
        return False
    if field.quoted or _DATA_LEAD.search(assignment.lead):
        return True
    return assignment.is_config_line and "_" not in value and not _TYPE.fullmatch(value)
