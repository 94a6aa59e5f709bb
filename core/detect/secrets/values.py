"""Whether a value can be a secret, or is a reference, a template, a stand-in or a word. Rules call these."""

import re

from pii.core.detect.fields import labels
from pii.core.detect.secrets.hints import mentions_secret
from pii.core.detect.secrets.randomness import is_filler, is_known_word, is_random, is_scrambled, wordiness
from pii.core.detect.vocabulary import is_ordinary, word_list

MIN_SPOKEN, MIN_TOKEN = 6, 8

_TEMPLATE = re.compile(
    r"""[$\#%]\{[A-Za-z_ ][\w .]{1,80}+[}:\[(-] | \{\{[ .\w$-] | <%[= ] | %\(\w{1,80}\)[sr]
    | \{(?:[a-z_][\w.\[\]'"()]{2,80}|[A-Z_]{3,80})\}""",
    re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""\$[({] | \$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)(?:$|->|[\[./])  # Shells and PHP
    | %\w+%$ | %[sdvqr]$ | \{\w*\}$ | <.*>$ | \[.*\]$ | /?\^.*\$/?$ | __\w+__$     # Slots, patterns
    | [!&*@:][A-Za-z_-]+(?:$|\ )                                                   # YAML tags, SQL parameters
    | (?:~|\.{1,2})?/[a-z_.][\w.@-]*/ | \./ | /[a-z-]+$ | [A-Za-z]:\\              # Paths
    | [\w-]+\.(?:pem|key|json|txt|ya?ml|crt|p12|pfx|jks|env|html|[jt]sx?|py)$
    | [a-z][\w+]{1,12}:// | (?:arn|env|file|vault|urn): | ENC[\[(]                 # Other stores
    | 0x[\dA-Fa-f]{1,4}$ | .*\[\^?(?:0-9|a-z|A-Z|a-f|A-F)  # Flags and character classes
    | [\^~<>=v]*\d+\.[\dx*]+(?:\.|$) | \d{4}-\d\d-\d\d                             # Versions and dates
    """,
    re.VERBOSE,
)
_EXPRESSION = re.compile(
    r"""[(\[{<|=?!\\/`+-] | [\w$@.:>-]*+[(\[<{] | (?:await|new|lambda|function|typeof|not|async|yield)[ ]
    | [A-Za-z_$@][\w$]*+(?:(?:[?!]?\.|::|->)[A-Za-z_$\#][\w$]*+)+[!?]?(?:$|[\s,;()\[])""",
    re.VERBOSE,
)
_WORDS = re.compile(r"[^\W\d]++(?:[ .:/'’-]++[^\W\d]++)*+[ .:?*]*+")
# Of selectors, validation rules and unions of types.
_SYNTAX = re.compile(r"^[#.][a-z]|^//|^[a-z][^!\d]*?(?:[|#:,\[][a-z@]|:\d{1,3}\b| > |=|\(.*\)$)")
_CAMEL_CASE = re.compile(r"[A-Z]?[a-z]{2,}+(?:[A-Z][a-z]{2,}+)++")
_NAME_OF_A_THING = re.compile(r"^[a-z\d]*(?:[-_.][a-z\d]+)+$|[\s/\\:=,;%(){}\[\]<>|?]|@\w+\.\w|\.[a-z]{2,4}$")
_TECHNICAL = re.compile(
    r"\d+-?(?:[A-Z]?[a-z]+|[A-Z]+|(?<=-)\d+)|(?i:sha|md|aes|base|utf|pbkdf|argon|pkcs)[\d#-][\w#-]*"
)


def is_literal(value: str) -> bool:
    if value.lower() in word_list("stand_ins") or not any(map(str.isalnum, value)) or is_filler(value):
        return False
    return not (_REFERENCE.match(value) or _TEMPLATE.search(value) or _is_about_secrets(value))


def is_expression(value: str) -> bool:
    """It reads like a call, an attribute or an operator."""
    return _EXPRESSION.match(value) is not None


def is_password_like(value: str) -> bool:
    """For running text, where any word can follow `password`."""
    if is_scrambled(value):
        return True
    if len(value) < MIN_SPOKEN or not is_literal(value) or is_expression(value):
        return False
    if _WORDS.fullmatch(value):
        has_both_cases = not value[1:].islower() and not value.isupper()
        return value.isascii() and has_both_cases and wordiness(value) < 0.3
    return not _TECHNICAL.fullmatch(value)


def is_punctuated_password(value: str) -> bool:
    is_mixed = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d", r"[^\w.-]"))
    return is_mixed and wordiness(value) < (0.3 if is_expression(value) else 0.6) and not is_filler(value)


def is_chosen_password(value: str) -> bool:
    """For a place where a host, a database or a user can stand as well."""
    is_name = (
        _NAME_OF_A_THING.search(value) or _TECHNICAL.fullmatch(value) or not re.search("[a-z]{2}", value)
    )
    sign = r"\d\d$|\d.*[!#$&*^]|[!#$&*^].*\d" if value.islower() else r"\d|\w[!#&*^]"
    return (
        MIN_SPOKEN < len(value) <= 64 and not is_name and bool(re.search(sign, value)) and is_literal(value)
    )


def is_device_key(value: str) -> bool:
    return is_chosen_password(value) or re.fullmatch(r"(?:0x)?[\dA-Fa-f]{10,}|\$\d\$\S+", value) is not None


def is_url_password(value: str) -> bool:
    """Not a port with the start of a query, nor a group's number."""
    return is_literal(value) and not re.fullmatch(r"\d{1,5}(?:[?#,'].*)?", value)


def is_argument(value: str) -> bool:
    """Not the next word of a sentence about an option, nor the capitals that stand for it in help text."""
    is_word = is_known_word(value.rstrip(".,:)").lower()) or re.fullmatch(r"[A-Z_]+|\[.*", value)
    return is_literal(value) and not is_word


def is_uncommon(value: str) -> bool:
    """The last word of `the password is …`, if it is no adjective or participle."""
    is_grammar = re.search(r"(?:ed|ing|ble|ive|al|ous|ent|ant|ly|less|ory|ary|ure|ic)$", value)
    return is_literal(value) and not is_ordinary(value) and not is_grammar


def has_digits(value: str) -> bool:
    return sum(map(str.isdigit, value)) > 2


def is_token(value: str) -> bool:
    if len(value) < MIN_TOKEN or not value.isascii() or not is_literal(value):
        return False
    *lines, _ = value.split()
    if lines:
        return all(len(line) >= 2 * MIN_TOKEN and is_random(line) for line in lines)
    is_mixed = any(map(str.isdigit, value)) and not value.isdigit()
    return is_random(value) and (is_mixed or len(value) >= 12) and not _CAMEL_CASE.fullmatch(value)


def _is_about_secrets(value: str) -> bool:
    """`Passwort`, `DB_PASSWORD`, `#login` and `required|min:8` are. `Password1!` is one."""
    words = labels.words_of(value[:200])
    technical = sum(word in word_list("form_words") or word in word_list("technical_words") for word in words)
    if not _WORDS.fullmatch(value):
        return 2 * technical >= len(words) and _SYNTAX.match(value[:200]) is not None
    is_named = any(labels.secret_ending(words[: end + 1]) == "password" for end in range(len(words)))
    is_short = len(words) < 6 and wordiness(value) > 0.7
    return (
        is_named
        or labels.kinds("fields").get(" ".join(words)) == "password"
        or (is_short and mentions_secret(words))
    )
