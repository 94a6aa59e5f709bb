"""Names why a connection to the provider failed, and tells a wrong setting from a passing fault."""

import asyncio
import re
import socket
import ssl
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

import httpx
from anyio import EndOfStream
from socksio import SOCKSError

from pii.adapters.shared.network import Network
from pii.core.errors import PiiError
from pii.service.gateway.certificates import unusable_files
from pii.service.gateway.connections import new_client, proxy_for

# httpx lets the last three through as they are.
CONNECTION_ERRORS = (httpx.HTTPError, OSError, SOCKSError, EndOfStream)
_KNOCK_SECONDS = 10
_ALERT_SECONDS = 1
_WORTH_A_RETRY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600))
# The TLS alerts by which a server turns down a client's certificate, or the lack of one.
_ABOUT_THE_CLIENT = ("CERTIFICATE", "UNKNOWN_CA", "ACCESS_DENIED", "HANDSHAKE_FAILURE")
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")
_SOCKS_LOGIN = re.compile("(?i)password|authentication")
_OUTDATED_TLS = ("PROTOCOL_VERSION", "UNSUPPORTED_PROTOCOL", "LEGACY_RENEGOTIATION_DISABLED")


class PassingFault(PiiError):
    """One that may be gone at the next try."""


class _Broken(PassingFault):
    """The other side hung up, and no reason arrived."""


async def failure_of(error: BaseException, url: httpx.URL, network: Network) -> PiiError:
    """A client's certificate is turned down after the handshake. A request on its way can hide that."""
    failure = _named(error, url, network)
    if isinstance(failure, _Broken) and url.scheme == "https":
        try:
            await _knock(url, network, trace=partial(_listen_after_handshake, url, network))
        except PiiError as reason:
            return reason
        except CONNECTION_ERRORS as again:
            return _named(again, url, network)
    return failure


async def try_connection(url: httpx.URL, network: Network) -> None:
    try:
        await _knock(url, network)
    except CONNECTION_ERRORS as error:
        raise await failure_of(error, url, network) from None


async def _knock(url: httpx.URL, network: Network, **extensions: object) -> None:
    """With no login, path or body, it costs nothing. Any answer shows that the way is open."""
    root = url.copy_with(userinfo=b"", raw_path=b"/", fragment=None)
    async with new_client(network) as client, asyncio.timeout(_KNOCK_SECONDS):
        await client.head(root, extensions=extensions)


async def _listen_after_handshake(url: httpx.URL, network: Network, event: str, info: dict[str, Any]) -> None:
    if event.endswith("start_tls.complete"):
        with suppress(TimeoutError):
            said = await asyncio.wait_for(info["return_value"].read(1), _ALERT_SECONDS)
            # Node's servers send no alert.
            if not said and network.certificate:
                raise _of_client_certificate(route_to(url, proxy_for(network, url)), "it hung up", network)


def _named(error: BaseException, url: httpx.URL, network: Network) -> PiiError:
    """No text of an error is passed on, other than OpenSSL's own: it can quote an address with its login."""
    url = error.request.url if isinstance(error, httpx.RequestError) else url
    causes, proxy = _causes(error), proxy_for(network, url)
    if isinstance(error, httpx.TooManyRedirects | httpx.UnsupportedProtocol):
        return PiiError("The provider's address leads to no usable one.", "Check the base URL.")
    if proxy and isinstance(error, httpx.ProxyError | SOCKSError):
        return _of_proxy(str(error), url, proxy, network)
    for cause in causes:
        if isinstance(cause, ssl.SSLError) and (failure := _of_tls(cause, route_to(url, proxy), network)):
            unusable = next(unusable_files(network), None)
            return PiiError(f"{failure.cause} {unusable.cause}", unusable.fix) if unusable else failure
    kind = PassingFault
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        why = f"the name {(proxy or url).host} is unknown"
    elif any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        why = f"{'the proxy' if proxy else 'it'} refused the connection"
    elif isinstance(error, httpx.TimeoutException | TimeoutError):
        why = "there was no answer in time"
    else:
        kind, why = _Broken, "the connection broke"
    return kind(
        f"pii could not reach {route_to(url, proxy)}: {why}.",
        f"Check the network, and HTTPS_PROXY in {network.place}.",
    )


def route_to(url: httpx.URL, proxy: httpx.URL | None) -> str:
    return url.netloc.decode() + (f" through the proxy {proxy.netloc.decode()}" if proxy else "")


def _causes(error: BaseException) -> list[BaseException]:
    """Each once. A name with several addresses fails with a group."""
    found = [error]
    for one in found:
        inner = (one.__cause__ or one.__context__, *getattr(one, "exceptions", ()))
        found += (each for each in inner if each and each not in found)
    return found


def _of_proxy(said: str, url: httpx.URL, proxy: httpx.URL, network: Network) -> PiiError:
    """httpx gives an HTTP proxy's status, or words for a SOCKS proxy's reply."""
    who, status = f"The proxy {proxy.netloc.decode()}", int(said[:3]) if said[:3].isdecimal() else 0
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED or _SOCKS_LOGIN.search(said):
        return PiiError(
            f"{who} {'turned down the login' if proxy.username else 'wants a login'}.",
            f"Give it as user:password@ in the proxy's address, in {network.place}. "
            "For NTLM, Kerberos or a login helper, put a relay on this machine in between.",
        )
    cause = f"{who} did not connect to {url.netloc.decode()}{f' (status {status})' if status else ''}."
    if status in _WORTH_A_RETRY if status else "not allowed" not in said:
        return PassingFault(cause, "If it lasts, check the base URL, or ask who runs the proxy.")
    return PiiError(cause, f"Have that address allowed there, or list it in NO_PROXY in {network.place}.")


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
        return _of_client_certificate(route, reason, network)
    if reason.endswith(_NOT_TLS + _OUTDATED_TLS):
        fix = "Check the scheme and the port of the base URL and of the proxy."
        return PiiError(f"{route} does not speak TLS 1.2 or later ({reason}).", fix)
    return None


def _of_client_certificate(route: str, reason: str, network: Network) -> PiiError:
    what = "turned down the client certificate" if network.certificate else "wants a client certificate"
    fix = f"Name a valid one as {network.certificate_variable}, with its key, in {network.place}."
    return PiiError(f"{route} {what} ({reason}).", fix)
