"""Names why a connection to the provider failed, and tells a wrong setting from a passing fault."""

import re
import socket
import ssl
from collections.abc import Iterator
from http import HTTPStatus

import httpx
from socksio import SOCKSError

from pii.adapters.shared.network import Network
from pii.core.errors import PiiError
from pii.service.gateway.certificates import unusable_files
from pii.service.gateway.connections import proxy_for

CONNECTION_ERRORS = (httpx.HTTPError, OSError, SOCKSError)
_WORTH_A_RETRY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600))
# The TLS alerts by which a server turns down a client's certificate, or the lack of one.
_ABOUT_THE_CLIENT = ("CERTIFICATE", "UNKNOWN_CA", "ACCESS_DENIED", "HANDSHAKE_FAILURE")
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")
_SOCKS_LOGIN = re.compile("(?i)password|authentication")
_OUTDATED_TLS = ("PROTOCOL_VERSION", "UNSUPPORTED_PROTOCOL", "LEGACY_RENEGOTIATION_DISABLED")


class PassingFault(PiiError):
    """One that may be gone at the next try."""


def failure_of(error: BaseException, url: httpx.URL, network: Network) -> PiiError:
    """No text of an error is passed on, other than OpenSSL's own: it can quote an address with its login."""
    url = error.request.url if isinstance(error, httpx.RequestError) else url
    causes, proxy = list(_causes(error)), proxy_for(network, url)
    if isinstance(error, httpx.TooManyRedirects | httpx.UnsupportedProtocol):
        return PiiError("The provider's address leads to no usable one.", "Check the base URL.")
    if proxy and isinstance(error, httpx.ProxyError | SOCKSError):
        return _of_proxy(str(error), url, proxy, network)
    for cause in causes:
        if isinstance(cause, ssl.SSLError) and (failure := _of_tls(cause, route_to(url, proxy), network)):
            return next(unusable_files(network), failure)
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        why = f"the name {(proxy or url).host} is unknown"
    elif any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        why = f"{'the proxy' if proxy else 'it'} refused the connection"
    elif isinstance(error, httpx.TimeoutException):
        why = "there was no answer in time"
    else:
        why = "the connection broke"
    return PassingFault(
        f"pii could not reach {route_to(url, proxy)}: {why}.",
        f"Check the network, and HTTPS_PROXY in {network.place}.",
    )


def route_to(url: httpx.URL, proxy: httpx.URL | None) -> str:
    return url.netloc.decode() + (f" through the proxy {proxy.netloc.decode()}" if proxy else "")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    if error:
        yield error
        inner = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        for each in (error.__cause__ or error.__context__, *inner):
            yield from _causes(each)


def _of_proxy(said: str, url: httpx.URL, proxy: httpx.URL, network: Network) -> PiiError:
    """httpx gives an HTTP proxy's status, or words for a SOCKS proxy's reply."""
    who, status = f"The proxy {proxy.netloc.decode()}", int(said[:3]) if said[:3].isdecimal() else 0
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED or _SOCKS_LOGIN.search(said):
        return PiiError(
            f"{who} {'turned down the login' if proxy.username else 'wants a login'}.",
            f"Give it as user:password@ in the proxy's address, in {network.place}. "
            "For NTLM, Kerberos or a login helper, put a relay on this machine in between.",
        )
    passes = status in _WORTH_A_RETRY if status else "not allowed" not in said
    return (PassingFault if passes else PiiError)(
        f"{who} did not connect to {url.netloc.decode()}{f' (status {status})' if status else ''}.",
        f"Ask who runs it to allow that address, or list the address in NO_PROXY in {network.place}.",
    )


def _of_tls(error: ssl.SSLError, route: str, network: Network) -> PiiError | None:
    """None for a connection that merely broke off."""
    reason = getattr(error, "reason", None) or ""
    if isinstance(error, ssl.SSLCertVerificationError):
        why = str(getattr(error, "verify_message", "") or "unknown authority").rstrip(".")
        return PiiError(
            f"The certificate of {route} is not trusted: {why}.",
            "If your company signs it, add its authority to the system's store, or name that PEM file as "
            f"{network.authority_variable} in {network.place}.",
        )
    if "ALERT" in reason and any(alert in reason for alert in _ABOUT_THE_CLIENT):
        fix = f"Name a valid one as {network.certificate_variable}, with its key, in {network.place}."
        what = "turned down the client certificate" if network.certificate else "wants a client certificate"
        return PiiError(f"{route} {what} ({reason}).", fix)
    if reason.endswith(_NOT_TLS + _OUTDATED_TLS):
        fix = "Check the scheme and the port of the base URL and of the proxy."
        return PiiError(f"{route} does not speak TLS 1.2 or later ({reason}).", fix)
    return None
