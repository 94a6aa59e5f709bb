"""The validators that the rules for personal data name."""

import ipaddress
import re
from functools import lru_cache
from itertools import accumulate

from pii.core.detect.personal.name_words import is_plain_first_name
from pii.core.detect.vocabulary import is_ordinary, phrases, word_list

_RESERVED_DOMAIN = re.compile(
    r"(?:^|\.)(?:example(?:\.(?:com|org|net|edu))?|invalid|localhost|localdomain|openssh\.com|libssh\.org"
    r"|(?:your-?|my-?)?(?:domain|host|server|site|company)\.(?:com|tld)|tld|gserviceaccount\.com"
    r"|png|jpe?g|gif|svg|webp|[cm]?js|[jt]sx?|json|css|html|txt|ya?ml|lock|tgz|zip|patch|service|socket|timer)$"
)
_NO_ONES_MAILBOX = re.compile(r"(?:git|hg|(?:.*[-+.])?(?:no|do-?not)[-_]?reply|mailer-daemon|actions?)@")
_MACHINE_AUTHOR = re.compile(
    r"(?i)\b(?:bot|ci)\b|actions|[{$%]|^(?:not committed|your name)"
    r"|^(?:claude|codex|copilot|dependabot|gemini|github|gitlab|jenkins|renovate)"
    r"(?:$| (?:opus|sonnet|haiku|code))"
)
_PUBLIC_RESOLVERS = phrases(
    "1.1.1.1, 1.0.0.1, 8.8.8.8, 8.8.4.4, 9.9.9.9, 208.67.222.222, 208.67.220.220, 1.2.3.4, "
    "2001:4860:4860::8888, 2001:4860:4860::8844, 2606:4700:4700::1111"
)
_MAJOR_REGIONS = ("GB", "DE", "FR", "KR", "JP", "AU", "NL", "IT", "TR", "SE", "CH", "IN", "CN", "ZA", "BE")


def email(value: str) -> bool:
    mailbox, _, domain = value.lower().replace(" ", "").rpartition("@")
    if _RESERVED_DOMAIN.search(domain) or _NO_ONES_MAILBOX.match(f"{mailbox}@"):
        return False
    is_machine = domain.endswith((".local", ".internal", ".lan")) and mailbox in word_list("generic_users")
    # `weights@layer.Transposed` is a matrix product.
    ending = value.rpartition(".")[2]
    return not is_machine and (ending.islower() or ending.isupper() or len(ending) < 4)


@lru_cache(maxsize=1 << 12)
def public_ip(value: str) -> bool:
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    is_network = value.endswith((".0.0", "::"))
    # Proxies give visitors who come by IPv6 an address from the reserved range.
    is_visitor = address.version == 4 and address.is_reserved and not value.startswith("255.")
    return (address.is_global or is_visitor) and not (
        address.is_multicast or is_network or value in _PUBLIC_RESOLVERS
    )


def unlike_a_version(value: str) -> bool:
    return max(map(int, value.split("."))) > 31 and value.split(".").count("0") < 2 and value[1] != "."


def device_mac(value: str) -> bool:
    digits = re.sub(r"\W", "", value).lower()
    return len(set(digits)) > 2 and digits not in ("001122334455", "aabbccddeeff", "0123456789ab")


def card(value: str) -> bool:
    from stdnum import luhn

    return bool(luhn.is_valid(re.sub(r"\D", "", value)))


def iban(value: str) -> bool:
    from stdnum import iban as standard

    return bool(standard.is_valid(value, check_country=False))


def polish_account(value: str) -> bool:
    return iban(f"PL{value}")


def polish_identity_card(value: str) -> bool:
    """The first digit checks the rest. python-stdnum has no module for it."""
    worths = [int(character, 36) for character in value.replace(" ", "")]
    return (
        sum(worth * weight for worth, weight in zip(worths, (7, 3, 1, 9, 7, 3, 1, 7, 3), strict=True)) % 10
        == 0
    )


def unlike_a_date(value: str) -> bool:
    return not re.match(
        r"\d\d?[ ./-]\d\d?[ ./-](?:19|20)\d\d|(?:\d\d ){3}0\d|\d{5}-\d{4}$|0\d{3} 0\d{3}", value
    )


def unlike_counting(value: str) -> bool:
    return not re.search(
        r"(?i)two\W+three\W+four\W+five|five\W+four\W+three\W+two|dwa\W+trzy\W+cztery", value
    )


def international_phone(value: str) -> bool:
    """Its length is right for its country. Whether the range is in use changes too often to rely on."""
    groups = re.findall(r"\d+", value.replace("(0)", " ").lstrip("0"))
    # The last groups may be an extension, or the start of the next value.
    lengths = accumulate(map(len, groups))
    return any(_is_possible("".join(groups)[:3], length) for length in lengths if length >= 9)


@lru_cache(maxsize=1 << 12)
def _is_possible(start: str, length: int) -> bool:
    import phonenumbers

    return phonenumbers.is_possible_number_string(f"+{start.ljust(length, '5')}", "US")


def is_phone_in(value: str, region: str) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(value, region))
    except phonenumbers.NumberParseException:
        return False


def national_phone(value: str) -> bool:
    return 9 <= sum(map(str.isdigit, value)) <= 12 and any(
        is_phone_in(value, region) for region in _MAJOR_REGIONS
    )


def own_user_name(value: str) -> bool:
    is_stand_in = re.match(r"(?i)(?:your|my|some|test)[-_]?(?:user|name|home)|x+$|user\d*$|\.", value)
    return len(value) > 1 and not is_stand_in and value.lower() not in word_list("generic_users")


@lru_cache(maxsize=1 << 12)
def own_login(value: str) -> bool:
    """Services log in too: `backup`, `svc-billing`, `app_readonly`."""
    words = re.findall(r"[^\W\d_]+", value.lower())
    is_service = all(is_ordinary(word) or word in word_list("generic_users") for word in words)
    is_name = any(map(is_plain_first_name, words))
    return own_user_name(value) and words[:1] not in (["svc"], ["srv"]) and (is_name or not is_service)


def own_mailbox(value: str) -> bool:
    mailbox, _, domain = value.partition("@")
    return own_login(mailbox) and not domain[:1].isdigit() and email(f"{mailbox}@{domain}.com")


def unlike_a_route(value: str) -> bool:
    """`/home/dashboard` is a web page, unless a home's own folders follow."""
    words = re.findall(r"[A-Z]?[a-z]+", value)
    return not (words and all(map(is_ordinary, words)) or re.search(r"\.(?:html|[jt]sx?|php|py)$", value))


def human_author(value: str) -> bool:
    return not _MACHINE_AUTHOR.search(value) and own_user_name(value)


def mixed(value: str) -> bool:
    return 2 < sum(map(str.isdigit, value)) < len(value) - 2


def vin(value: str) -> bool:
    """The ninth character checks the others. python-stdnum has no module for it."""
    worth = dict(zip("0123456789ABCDEFGHJKLMNPRSTUVWXYZ", "012345678912345678123457923456789", strict=True))
    weights = (8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2)
    total = sum(int(worth[character]) * weight for character, weight in zip(value, weights, strict=True))
    return "0123456789X"[total % 11] == value[8]
