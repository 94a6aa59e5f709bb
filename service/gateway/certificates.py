"""Whom a connection trusts, and the certificate that it shows."""

import os
import re
import ssl
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import certifi
import truststore

from pii.adapters.shared.network import Network, Setting
from pii.core.errors import PiiError
from pii.core.system.paths import short

_CERTIFICATE = re.compile(rb"BEGIN (?:TRUSTED )?CERTIFICATE-----([A-Za-z0-9+/=\s]+)")
_SET_ASIDE = "PII_STARTED_WITH_"


def set_aside_own_authorities() -> None:
    """OpenSSL would take them for the system's store, for every host and not only the one that set them."""
    for name in {"SSL_CERT_FILE", "SSL_CERT_DIR"}.intersection(os.environ):
        os.environ[_SET_ASIDE + name] = os.environ.pop(name)


def own_variables() -> dict[str, str]:
    """Those that the service was started with."""
    return {name.removeprefix(_SET_ASIDE): value for name, value in os.environ.items()}


def tls_context(network: Network) -> ssl.SSLContext:
    """Not `create_default_context`, whose strict checks in Python 3.13 refuse some company roots."""
    kind = truststore.SSLContext if "system" in network.stores else ssl.SSLContext
    context = kind(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if not network.verifies:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if "bundled" in network.stores:
        context.load_verify_locations(certifi.where())
    for authority in network.authorities:
        _trust(context, authority)
    _show_certificate(context, network)
    return context


def unusable_files(network: Network) -> Iterator[PiiError]:
    """Like a host, a connection goes on without them. They are named if it then fails."""
    for setting in named_files(network):
        path = Path(setting.value)
        if not (path.is_dir() or (_content(setting) if setting is network.key else _certificates(setting))):
            why = "holds no PEM certificate" if _content(setting) else "cannot be read"
            cause = f"{setting.name} names {short(path)}, which {why}."
            yield PiiError(cause, f"Correct it in {network.place}.")


def named_files(network: Network) -> list[Setting]:
    return [*network.authorities, *filter(None, (network.certificate, network.key))]


def _trust(context: ssl.SSLContext, authority: Setting) -> None:
    if Path(authority.value).is_dir():
        context.load_verify_locations(capath=authority.value)
    # One by one, since OpenSSL gives up on a whole file at its first damaged block.
    for body in _certificates(authority):
        with suppress(ssl.SSLError):
            block = f"-----BEGIN CERTIFICATE-----\n{body.strip().decode()}\n-----END CERTIFICATE-----"
            context.load_verify_locations(cadata=block)


def _show_certificate(context: ssl.SSLContext, network: Network) -> None:
    certificate, key = network.certificate, network.key or network.certificate
    if not (certificate and key and _content(certificate) and _content(key)):
        return
    try:
        # With no passphrase at all, OpenSSL would ask for one on the terminal.
        context.load_cert_chain(certificate.value, key.value, network.passphrase)
    except ssl.SSLError:
        raise PiiError(
            f"The key in {key.name} does not open, or does not fit the certificate in {certificate.name}.",
            f"Check both files and the key's passphrase in {network.place}.",
        ) from None


def _certificates(setting: Setting) -> list[bytes]:
    return _CERTIFICATE.findall(_content(setting))


def _content(setting: Setting) -> bytes:
    try:
        return Path(setting.value).read_bytes()
    except OSError:
        return b""
