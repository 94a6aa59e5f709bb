"""Which headers and query parameters go as they are. All others are masked."""

import re
from functools import lru_cache

from pii.core.detect.document import Document
from pii.core.detect.rules import RuleSet
from pii.core.policy import Policy
from pii.service.gateway.wire.walk import Walk

_LOGIN_NAME = re.compile(
    r"(key|token|auth(orization|entication)?|secret|cookie|signature|attestation|jwt|assertion"
    r"|credential|hmac|oidc|saml)s?(?![a-z])"
    # Half of a login, whose other half is a token or a secret.
    r"|^chatgpt-account-id$|(?<![a-z])(client|app|consumer)[-_]?id$"
    # Azure's signed addresses, and the virtual keys of Bifrost and Portkey.
    r"|^(sig|x-bf-vk|x-portkey-config)$"
)
# Company gateways name their login header as they please. An HTTP login scheme or a JWT shows it anyway.
_LOGIN_VALUE = re.compile(
    r"(?i:bearer|basic|token|negotiate) [\w.~+/=-]{16,}|eyJ[\w-]+\.[\w-]*\.[\w.=-]+", re.ASCII
)
_ABOUT_THE_CLIENT = re.compile(r"(version|beta)s?$|^(accept|content-|user-agent$|x-stainless-|openai-)")
_ONE_TOKEN = re.compile(r"[\w.:+/=-]{16,300}")
_VENDORS = RuleSet("secrets_vendors_*.toml")


def mask_header(walk: Walk, name: str, value: str) -> str:
    """What is no header has a space before its name."""
    name = name.rpartition(" ")[2]
    is_login = _LOGIN_NAME.search(name.lower()) or _LOGIN_VALUE.fullmatch(value)
    if is_login or _ABOUT_THE_CLIENT.search(name.lower()):
        return value
    return walk.text(value) if _is_vendors_key(value) else walk.metadata(value, name)


@lru_cache(256)
def _is_vendors_key(value: str) -> bool:
    """An id may look random, or end in hex digits. That does not excuse a key of a known form."""
    return bool(_ONE_TOKEN.fullmatch(value)) and any(_VENDORS.find(Document(value), Policy()))
