"""What one value is like. The words here pass through masking, so none may read as a label or a value."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address, ip_network

import phonenumbers
from stdnum import iban, luhn, mac
from stdnum.exceptions import ValidationError
from stdnum.us import ssn

from pii.core.detect.rules import RuleSet
from pii.core.mask.names import words_of
from pii.core.placeholders import Entry
from pii.core.store.vault import Meaning

SECRETS = ("secret", "custom")
"""What the user has pii always mask may be a password too."""

_VENDORS = RuleSet("secrets_vendors_*.toml")
_WITH_SHAPE = ("phone", "birthdate", "account", "passport", "license", "vehicle", "mac")
_CLASSES: Mapping[str, Callable[[str], bool]] = {
    "lower case": str.islower,
    "upper case": str.isupper,
    "caseless letters": lambda sign: unicodedata.category(sign) == "Lo",
    "digits": str.isdigit,
    "spaces": str.isspace,
    "signs": lambda sign: unicodedata.category(sign)[0] in "PSC",
    "non-ascii": lambda sign: not sign.isascii(),
}
_DATE_FORMATS = {
    "year first": ("%Y %m %d", "%Y%m%d"),
    "day first": ("%d %m %Y", "%d %B %Y", "%d %b %Y"),
    "month first": ("%m %d %Y", "%B %d %Y", "%b %d %Y"),
}
_EMAIL_FAULTS = {
    "it needs exactly one at sign": r"\A[^@]*\Z|@.*@",
    "it holds white space": r"\s",
    "a dot is doubled, or starts or ends a part": r"\.\.|(?:\A|@)\.|\.(?:@|\Z)",
    "the domain has no ending of two or more letters": r"@(?!.*\.[^\W\d_][\w-]+\.?\Z)",
    "it holds a sign that no address may have there": r"""[,;:<>()\[\]\\"]|@.*(?:[^\w.@\s-]|_)""",
}


def facts_about(entry: Entry) -> Iterator[str]:
    value, category = entry.decoded, entry.category
    yield f"{len(value)} characters"
    yield "has " + ", ".join(name for name, test in _CLASSES.items() if any(map(test, value)))
    if category in SECRETS:
        issuers = (rule.id for rule in _VENDORS.rules if any(rule.find(value, 0, len(value))))
        yield from (f"looks like a {issuer.replace('-', ' ')}" for issuer in issuers)
        return
    if signs := {it for it in value if it != " " and unicodedata.category(it)[0] not in "LMN"}:
        # The tagger can take `hyphen-minus` for a double name.
        names = (unicodedata.name(it, "control").lower().removesuffix("-minus") for it in signs)
        yield "its signs are " + ", ".join(sorted(names))
    if re.search(r"\A\s|\s\Z|\s\s", value):
        yield "has stray spaces"
    if entry.exact != value:
        yield "stood escaped in its source"
    if category in _WITH_SHAPE:
        yield "shaped " + "".join(map(_shape_of, value))
    if check := _CHECKS.get(category):
        yield check(value)


def parts_of(entry: Entry) -> Iterator[tuple[str, Meaning]]:
    """Each with the words around its placeholder. A shared part is in lower case, so that it compares."""
    value, category = entry.decoded, entry.category
    forms = {"unescaped {}": value}
    if category == "email" and "@" in value:
        mailbox, _, domain = value.rpartition("@")
        yield from (
            ("mailbox {}", Meaning("mailbox", mailbox)),
            ("domain {}", Meaning("domain", domain.lower())),
        )
    if category in ("email", "person", "address", "mac"):
        forms["in lower case {}"] = value.lower()
    if category == "person":
        forms["capitalised {}"] = value.title() if value.islower() or value.isupper() else value
        yield from (("word {}", Meaning(category, word.decoded)) for word in words_of(value, value))
    if category in ("phone", "account"):
        forms["without separators {}"] = re.sub(r"[^\w+]", "", value)
    if category == "account" and len(digits := re.sub(r"\D", "", value)) > 8:
        yield "last four digits {}", Meaning("ending", digits[-4:])
    if category == "birthdate" and len(dates := set(readings_of_date(value).values())) == 1:
        forms["in iso form {}"] = dates.pop().date().isoformat()
    with suppress(ValueError):
        for bits in () if category != "ip" else (24, 16) if ip_address(value).version == 4 else (64, 48):
            start = ip_network((value, bits), strict=False).network_address
            yield f"subnet {{}}/{bits}", Meaning(category, str(start))
    for words, form in forms.items():
        if form != (entry.exact if words.startswith("unescaped") else value):
            yield words, Meaning(category, form)


def readings_of_date(value: str) -> dict[str, datetime]:
    readings, plain = {}, re.sub(r"[\s,./-]+", " ", value)
    for order, formats in _DATE_FORMATS.items():
        for format in formats:
            with suppress(ValueError):
                readings[order] = datetime.strptime(plain, format)
    return readings


def _shape_of(sign: str) -> str:
    if sign.isdigit():
        return "#"
    return "X" if sign.isupper() else "x" if unicodedata.category(sign)[0] in "LMNC" else sign


def _email(value: str) -> str:
    faults = [fault for fault, pattern in _EMAIL_FAULTS.items() if re.search(pattern, value)]
    return f"not valid, as {' and '.join(faults)}" if faults else "valid"


def _phone(value: str) -> str:
    if not value.lstrip("( ").startswith("+"):
        return (
            f"{sum(map(str.isdigit, value))} digits and no country code, so validity depends on the country"
        )
    try:
        number = phonenumbers.parse(value)
    except phonenumbers.NumberParseException:
        return "not valid, as it has no known country code"
    if not phonenumbers.is_possible_number(number):
        return "not valid, as its length is wrong for its country"
    return "valid" if phonenumbers.is_valid_number(number) else "not valid, as its country has no such range"


def _account(value: str) -> str:
    plain = re.sub(r"[ -]", "", value)
    if re.fullmatch(r"[A-Za-z]{2}\d\d\w{8,}", plain):
        return _checked("as an iban", iban.validate, plain)
    if re.fullmatch(r"\d{13,19}", plain):
        return _checked("as a payment card", luhn.validate, plain)
    if re.fullmatch(r"\d{3}-\d\d-\d{4}", value):
        return _checked("as an ssn", ssn.validate, value)
    return "validity unknown"


def _checked(kind: str, validate: Callable[[str], object], value: str) -> str:
    try:
        validate(value)
    except ValidationError as error:
        return f"not valid {kind}, as its {type(error).__name__.removeprefix('Invalid').lower()} is wrong"
    return f"valid {kind}"


def _ip(value: str) -> str:
    try:
        return f"valid, version {ip_address(value).version}"
    except ValueError:
        return "not valid, as a number is out of range, missing or has a leading zero"


def _birthdate(value: str) -> str:
    if not (readings := readings_of_date(value)):
        return "not valid, as it is no day of the calendar in a usual format"
    orders = [order for order, date in readings.items() if date < datetime.now()]
    return f"valid, read {' or '.join(orders)}" if orders else "not valid, as it lies in the future"


_CHECKS: Mapping[str, Callable[[str], str]] = {
    "email": _email,
    "phone": _phone,
    "account": _account,
    "ip": _ip,
    "birthdate": _birthdate,
    "mac": lambda value: _checked("as a mac", mac.validate, value),
}
