"""Which headers and query parameters go as they are. All others are masked."""

import re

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


def mask_header(walk: Walk, name: str, value: str) -> str:
    """What is no header has a space before its name."""
    name = name.rpartition(" ")[2]
    is_login = _LOGIN_NAME.search(name.lower()) or _LOGIN_VALUE.fullmatch(value)
    return value if is_login or _ABOUT_THE_CLIENT.search(name.lower()) else walk.metadata(value, name)
