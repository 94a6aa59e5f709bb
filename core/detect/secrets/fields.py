"""Secrets that a field's name gives away. The same line is a secret in config and a variable in code."""

import re
from collections.abc import Iterator

from pii.core.detect.document import Document, Field
from pii.core.detect.fields.labels import words_of
from pii.core.detect.secrets import hints
from pii.core.detect.secrets.randomness import is_random, is_well_mixed, wordiness
from pii.core.detect.secrets.values import is_expression, is_literal, is_password_like, is_token
from pii.core.detect.vocabulary import is_ordinary, word_list
from pii.core.spans import Span

_CONSTANT = re.compile(r"[A-Z][A-Z\d_]+")
_NAME = re.compile(r"[A-Za-z_$][\w$]*+")
_VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+\d?)+_?\d?|[a-z]*[Pp]ass(?:wor)?d\d")
_TYPE = re.compile(r"[A-Za-z]*(?:Str|String|Type|Field|Input|Bytes|Text|Buffer|Schema|Data)")
_RESOURCE = re.compile(r"[A-Z_]+|\d{1,7}|[a-z]+[-_.][a-z]+|(?:[a-z]+-)+(?:secrets?|creds|tls)(?:-v?\d)?")
_LAST_ARGUMENT = re.compile(r"[\w$-]++(?=[)\]]+(?:[\s:;,.(\]{]|$)|'(?:[,;]|$))")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|bot|apikey|api-key|key|ssws|splunk|ntlm|negotiate|oauth) +")
# In `"password=" + name + "&"`, the quote after the label closes a string.
_BETWEEN_STRINGS = re.compile(r"\s|[+,;)%.}\]]\s|\+[\w.()]+\+$|\)+[.;,]?(?:$|\w+\()")
_CONFIG_LEAD = re.compile(r"[\w.-]+ ?= ?|[ -]*[\w.-]+: +")
_DATA_LEAD = re.compile(r"(?:>|(?:[;?&]|--)[\w.-]+=)$")
_APP_PASSWORD = re.compile(r"(?!.*\b(?:this|with|must|your)\b)[a-z]{4}(?: [a-z]{4}){3}")
_COOKIES = re.compile(r"""[Cc]ookie["']?(?:: ?| ?= ?| )["']?([\w.-]++=[^\n']++)""")
_COOKIE_VALUE = re.compile(r"""="?([^\s;",]{12,}+)""")
_SENTENCE = re.compile(r"[.?:…]$|[{}<>()]|%[sd]|\$\w")
_LEAD, _SEED_WORDS = 120, 12
_MIN_PASSWORD, _MIN_WORD, _MIN_TOKEN = 4, 6, 8


class _Assignment:
    def __init__(self, text: str, field: Field, start: int) -> None:
        self.label, self.quoted, self.cell = field.label, field.quoted, field.cell
        self.words = hints.telling_words(field.label)
        self.value = text[start : field.end]
        self.lead = text[max(field.start - _LEAD, 0) : field.start].rpartition("\n")[2]
        self.ends_line = text[field.end : field.end + 1] in ("", "\n")
        self.is_setting = self.lead.rstrip("\"'").endswith(f"{self.label}=") and bool(
            _CONSTANT.fullmatch(self.label)
        )
        """`NAME=value`, as in a shell or an `.env` file."""
        self.is_config_line = self.ends_line and bool(_CONFIG_LEAD.fullmatch(self.lead))
        """YAML or INI. Python's assignments are mostly indented, and JavaScript's end in a comma."""
        self.may_be_code = not (self.quoted or self.cell or self.is_setting)


def in_fields(document: Document) -> Iterator[Span]:
    return filter(None, (secret_in(document.text, field) for field in document.fields))


def secret_in(text: str, field: Field) -> Span | None:
    if (kind := hints.kind_of(field.label)) in ("", "public") or "@" in field.label[1:]:
        return None
    scheme = _SCHEME.match(text, field.start, field.end) if kind == "token" else None
    start = scheme.end() if scheme else field.start
    secret = _secret_of(_Assignment(text, field, start), kind)
    return Span(start, start + len(secret), "secret", f"{kind}-field") if secret else None


def in_cookies(document: Document) -> Iterator[Span]:
    for header in _COOKIES.finditer(document.text):
        found = _COOKIE_VALUE.finditer(document.text, *header.span(1))
        yield from (Span(*value.span(1), "secret", "cookie") for value in found if is_random(value[1]))


def _secret_of(it: _Assignment, kind: str) -> str:
    """The value, or the start of it that is the secret, or nothing."""
    value = it.value
    if not value.strip() or value.startswith("-----BEGIN") or (it.quoted and _BETWEEN_STRINGS.match(value)):
        return ""
    if it.may_be_code and (last := _LAST_ARGUMENT.match(value)):
        is_plain = kind != "hint" and len(last[0]) >= _MIN_TOKEN and "_" not in last[0]
        return last[0] if is_plain and is_password_like(last[0]) else ""
    if kind == "hint" or _is_code(it):
        return value if kind == "hint" and _is_named_key(it) and not _is_code(it) else ""
    if " " in value and (kind == "password" or it.words[-1] == "secret") and _is_phrase(it):
        return value if is_literal(value) else ""
    if " " in value and not (it.quoted or it.cell):
        return _first_word(it, kind)
    return value if (_is_password(it) if kind == "password" else _is_credential(it)) else ""


def _is_code(it: _Assignment) -> bool:
    value = it.value
    if it.cell:
        # Lines of code with as many commas can pass for a table.
        in_call = ("(" in it.lead and it.lead.endswith(", ")) or re.match(r"[a-z_.]{4,}\(", value)
        return bool(in_call) or not re.fullmatch(r"[\w .-]{0,39}[\w-]", it.label) or it.label.count(" ") > 3
    # A generated password holds brackets and dots too, and people join words with dots.
    may_be_data = it.is_config_line and re.fullmatch(r"(?=.*\d)\S*[^\s()\[\]>]", value)
    is_data = may_be_data and (wordiness(value) < 0.4 or (value[0].isupper() and value[-1].isdigit()))
    return it.may_be_code and is_expression(value) and not is_data


def _first_word(it: _Assignment, kind: str) -> str:
    """What follows is a command, or the rest of a sentence."""
    word = it.value.split()[0].rstrip(",;.")
    if kind == "token":
        is_whole = it.is_setting and it.ends_line and _is_credential(it)
        return word if is_token(word) else it.value if is_whole else ""
    is_secret = (
        is_literal(word) if it.is_setting else is_password_like(word) and it.label.strip(" -") != "PASS"
    )
    return word if is_secret else ""


def _is_named_key(it: _Assignment) -> bool:
    """Under a name like `acme_key`, a key may be short or hold any punctuation."""
    value, last = it.value, it.words[-1]
    is_named = (len(it.words) > 1 and it.label.count(" ") < 3) or it.lead.endswith(("?key=", "&key="))
    if not (last == "salt" or hints.mentions_vendor([last]) or (is_named and last in ("key", "api"))):
        return False
    body = max(re.split("[-_:|=]", value), key=len)
    is_plain = body.isalnum() and not body.isalpha() and len(body) >= (16 if body.isdigit() else 10)
    is_drawn = (is_plain and wordiness(value) < 0.2) or is_well_mixed(value)
    return len(value) <= 200 and len(value.split()) == 1 and is_drawn and is_literal(value)


def _is_credential(it: _Assignment) -> bool:
    """`token = "punctuation"` is a parser's, but nobody names a word `client_secret`."""
    value = it.value
    is_data = it.quoted or (it.is_config_line and is_password_like(value))
    is_certain = it.is_setting or (is_data and it.words[-1] in ("secret", "key", "apikey"))
    is_word = wordiness(value) >= 0.4 if " " in value else is_ordinary(value) or _RESOURCE.fullmatch(value)
    could_be = len(value) >= _MIN_WORD and value.isascii() and not is_word
    return is_token(value) or (is_certain and could_be and is_literal(value))


def _is_password(it: _Assignment) -> bool:
    value = it.value
    if len(value) < _MIN_PASSWORD or not is_literal(value):
        return False
    if it.words[-1] == "pin" or value.isdigit():
        return value.isdigit() and (it.label.lower() != "pass" or it.is_setting)
    if " " in value:
        return value.count(" ") < 4 and any(is_password_like(word.strip(".,:()")) for word in value.split())
    if not _NAME.fullmatch(value) or not value.isascii():
        # A word in another language is a translation.
        return value.isascii() or bool(re.search(r"[#-&(-,\d@_]|!.", value))
    is_variable = it.may_be_code and _VARIABLE.fullmatch(value)
    return (is_password_like(value) and not is_variable) or _is_plain_password(it)


def _is_phrase(it: _Assignment) -> bool:
    """Several words that are the password, and not a message about it."""
    value, words, spelled = it.value, it.value.split(), words_of(it.value)
    is_message = (
        _SENTENCE.search(value) or hints.mentions_secret(spelled) or word_list("form_words") & {*spelled}
    )
    if (it.is_setting and it.quoted and it.words[-1] != "secret") or _APP_PASSWORD.fullmatch(value):
        return True
    is_data = it.quoted or it.cell or (all(map(str.isalnum, words)) and " " not in it.label)
    if re.search(r"(?i)phrase|mnemonic|psk", it.label):
        return is_data and (len(words) >= _SEED_WORDS or not is_message)
    # A translation is in sentence case, and in another language.
    is_english = 2 * sum(is_ordinary(word.removesuffix("s")) or word.isdigit() for word in words) > len(words)
    is_long = len(words) > 2 or it.words[-1] == "secret" or words[-1].isdigit()
    return is_data and is_long and not is_message and (is_english or value[0].islower() or value.istitle())


def _is_plain_password(it: _Assignment) -> bool:
    """A bare word is a password in config, but a variable or a type in code."""
    if it.is_setting or it.cell:
        return True
    is_code = _CONSTANT.fullmatch(it.value) or it.value.lower() in word_list("technical_words")
    is_config = it.is_config_line and "_" not in it.value and not _TYPE.fullmatch(it.value)
    is_data = it.quoted or is_config or bool(_DATA_LEAD.search(it.lead))
    return is_data and not (is_code or it.words[-1] == "pass" or " " in it.label)
