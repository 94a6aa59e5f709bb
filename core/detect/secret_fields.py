"""Secrets that a field's name gives away, and the references, types and words that only look like them."""

import re
from collections.abc import Iterator

from pii.core.detect.document import Document, Field
from pii.core.detect.randomness import is_filler, is_random, wordiness
from pii.core.detect.secret_labels import Kind, kind_of, mentions_password, mentions_secret, words_of
from pii.core.detect.vocabulary import is_ordinary, word_list
from pii.core.spans import Span

_REFERENCE = re.compile(
    r"""\$[{(] | \{\{ | [#%]\{ | <% | \{[\w.\[\]'"()!:]*\} | %\(\w+\)[sr] | ^%\w+%$ | ^%[sdvqr]$ | ^<.*>$ | ^\[.*\]$
    | ^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)(?:$|->|[\[./]) | ^[!&*@:][A-Za-z_-]+(?:$|\ ) | ^__\w+__$
    | ^(?:~|\.{1,2})?/[\w.@-]+/ | ^\./ | ^/[a-z-]+$ | ^[A-Za-z]:\\ | ^[a-z][\w+]{1,12}:// | ^(?:arn|env|file|vault|urn):
    | ^[\w-]+\.(?:pem|key|json|txt|ya?ml|crt|p12|pfx|jks|env|html|[jt]sx?|py)$ | ^[\^~<>=v]*\d+\.[\dx*]+(?:\.|$)
    | ^\d{4}-\d\d-\d\d | ^ENC[\[(] | ^\$\(""",
    re.VERBOSE,
)
_EXPRESSION = re.compile(
    r"""[(\[{<|=?!\\/`+-] | [\w$@.:>-]*+[(\[<] | [A-Za-z_$@][\w$]*+(?:(?:[?!]?\.|::|->)[A-Za-z_$\#][\w$]*+)+[!?]?(?:$|[\s,;()\[])
    | (?:await|new|lambda|function|typeof|not|async|yield)\ """,
    re.VERBOSE,
)
_NAME = re.compile(r"[A-Za-z_$][\w$]*+")
_TYPE = re.compile(
    r"(?:[A-Z][a-z]*)*(?:Str|String|Type|Field|Input|Bytes|Text|Buffer|Schema|Data)|[a-z]+\d{1,2}_t"
)
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|bot|apikey|api-key|key|ssws|splunk|ntlm|negotiate|oauth) +")
_ENVIRONMENT_NAME = re.compile(r"[A-Z][A-Z\d_]+")
_NOT_SECRETS = frozenset(
    "none null nil undefined true false yes no on off required optional include omit empty unset hidden masked "
    "secret token test pass pwd foo bar baz xxx todo tbd value default auto same-origin filtered enabled disabled "
    "ok failed passed correct incorrect invalid expired changed unchanged prompt ask ignore write read".split()
)
_SMALL_WORDS = frozenset(
    "a an the is are was be to of for in if or and not no must your you this that with".split()
)
MIN_PASSWORD, MIN_TOKEN, MIN_HINTED = 4, 8, 16


def in_fields(document: Document) -> Iterator[Span]:
    for field in document.fields:
        kind = kind_of(field.label)
        if kind in (Kind.PASSWORD, Kind.TOKEN) and (found := _secret_in(document.text, field, kind)):
            yield Span(*found, "secret", f"{kind.name.lower()}-field")


def is_literal(value: str) -> bool:
    """Neither a reference, a template nor a stand-in."""
    if value.lower() in _NOT_SECRETS or not any(map(str.isalnum, value)):
        return False
    return not (_REFERENCE.search(value) or is_filler(value) or _is_about_secrets(value))


def is_url_password(value: str) -> bool:
    """Not a port with the start of a query, nor a group's number."""
    return is_literal(value) and not re.fullmatch(r"\d{1,5}(?:[?#,'].*)?", value)


def is_argument(value: str) -> bool:
    """Not the next word of a sentence about an option, nor the capitals that stand for it in help text."""
    return (
        is_literal(value)
        and not is_ordinary(value.rstrip(".,:)"))
        and not re.fullmatch(r"[A-Z_]+|\[.*", value)
    )


def is_password_like(value: str) -> bool:
    """For running text, where any word can follow `password`."""
    if len(value) < 6 or not is_literal(value) or _EXPRESSION.match(value):
        return False
    if re.fullmatch(r"[^\W\d]+(?:[-'’/][^\W\d]+)*", value):
        return value.isascii() and wordiness(value) < 0.3 and not value[1:].islower() and not value.isupper()
    return not re.fullmatch(r"(?i)\d+-?[a-z]+|\d+-\d+|(?:sha|md|aes|base|utf|pbkdf|argon|pkcs)[\w#-]*", value)


def _is_about_secrets(value: str) -> bool:
    """`Passwort`, `DB_PASSWORD` and `api-key` name a secret. `Password1!` is one."""
    if not re.fullmatch(r"[^\W\d]+(?:[ .:/-]+[^\W\d]+)*[ .:?*]*", value):
        return False
    return mentions_password(value) or (wordiness(value) > 0.7 and mentions_secret(words_of(value)))


def _secret_in(text: str, field: Field, kind: Kind) -> tuple[int, int] | None:
    start, end = field.start, field.end
    if kind is Kind.TOKEN and (scheme := _SCHEME.match(text, start, end)):
        start = scheme.end()
    value = text[start:end]
    setting = _is_setting(text, field)
    if not (field.quoted or field.cell or setting) and _EXPRESSION.match(value):
        return None
    if value.startswith("-----BEGIN") or (field.quoted and _is_between_strings(value)):
        return None
    if not field.quoted and " " in value and not _is_phrase(value, field, kind, setting):
        value = value.split()[0].rstrip(",;.")
        is_secret = is_password_like(value) and (kind is Kind.PASSWORD or is_token(value))
    elif kind is Kind.PASSWORD:
        is_secret = _is_password(text, field, setting)
    else:
        is_secret = is_token(value, setting or _is_surely_secret(field))
    return (start, start + len(value)) if is_secret else None


def _is_setting(text: str, field: Field) -> bool:
    """`NAME=value`, as in a shell or an `.env` file, where a bare word is no variable."""
    tight = text.endswith(f"{field.label}=", 0, field.start - field.quoted)
    return tight and _ENVIRONMENT_NAME.fullmatch(field.label) is not None


def _is_between_strings(value: str) -> bool:
    """In `"password=" + name + "&"`, the quote after the label closes a string."""
    return re.match(r"\s*[+,;)%.}\]]\s|\s*\+.*\+\s*$|\)+[.;,]?(?:$|\w+\()|\s", value) is not None


def _is_surely_secret(field: Field) -> bool:
    """`token = "comma"` is a parser's. `client_secret = "tulips"` is nobody's but a vault's."""
    words = words_of(field.label)
    return field.quoted and words[-1] in ("secret", "key", "apikey") and words != ["key"]


def is_token(value: str, surely: bool = False) -> bool:
    if len(value) < MIN_TOKEN or not value.isascii() or not is_literal(value):
        return False
    if " " in value or "\n" in value:
        return all(len(line) >= MIN_HINTED and is_random(line) for line in value.split()[:-1])
    if value.isdigit():
        return len(value) >= 12
    has_digit = any(map(str.isdigit, value))
    if is_random(value):
        return has_digit or len(value) >= 12
    return surely and not is_ordinary(value) and not _ENVIRONMENT_NAME.fullmatch(value)


def _is_phrase(value: str, field: Field, kind: Kind, setting: bool) -> bool:
    """Several words that are the password, and not a sentence about it."""
    words = value.split()
    if kind is not Kind.PASSWORD or not _SMALL_WORDS.isdisjoint(value.lower().split()[:2]):
        return False
    if re.search(r"(?i)phrase|mnemonic|psk", field.label) or (setting and field.quoted):
        return field.quoted or all(map(str.isalnum, words))
    plain = all(word.isalnum() and word.isascii() for word in words) and not value[0].isupper()
    return (
        plain
        and len(words) >= 3
        and _SMALL_WORDS.isdisjoint(words)
        and (field.quoted or " " not in field.label)
    )


def _is_password(text: str, field: Field, setting: bool) -> bool:
    value = text[field.start : field.end]
    last_word = words_of(field.label)[-1]
    if len(value) < MIN_PASSWORD or not is_literal(value):
        return False
    if last_word == "pin":
        return value.isdigit()
    if " " in value:
        return _is_phrase(value, field, Kind.PASSWORD, setting) or _is_spaced_password(value)
    if not _NAME.fullmatch(value) or is_password_like(value) and not _is_variable(value, field):
        return value.isascii() or not value.isalpha()
    if setting or field.cell:
        return field.label != "PWD" or not value.isalpha()
    return last_word != "pass" and _is_plain_password(text, field)


def _is_spaced_password(value: str) -> bool:
    return value.count(" ") < 4 and any(is_password_like(word.strip(".,:()")) for word in value.split())


def _is_variable(value: str, field: Field) -> bool:
    is_snake = re.fullmatch(r"[a-z]+(?:_[a-z]+)*_?\d|[a-z]+\d\d_t", value) is not None
    return not field.quoted and is_snake and (mentions_password(value) or "_" in value)


def _is_plain_password(text: str, field: Field) -> bool:
    """A bare word is a password in a config file, but a variable or a type in code."""
    value = text[field.start : field.end]
    if not value.isascii() or " " in field.label or _ENVIRONMENT_NAME.fullmatch(value):
        return False
    if field.quoted:
        return value.lower() not in word_list("technical_words")
    lead = text[max(field.start - len(field.label) - 40, 0) : field.start].rpartition("\n")[2]
    ends_line = text[field.end : field.end + 1] in ("", "\n")
    if lead.endswith(">") or re.search(r"(?:[;?&]|--)[\w.-]+=$", lead):
        return True
    is_config = re.fullmatch(r"[\w.-]+ ?= ?|[ -]*[\w.-]+: +", lead) is not None and ends_line
    is_code = "_" in value or value.lower() in word_list("technical_words") or _TYPE.fullmatch(value)
    return is_config and not is_code
