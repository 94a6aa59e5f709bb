"""Downloads one pinned file from the model hub, resuming where an earlier try stopped."""

import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from pii.core.detect.models.catalog import Model, Source
from pii.core.errors import PiiError

_HUB = "https://huggingface.co"
_TIMEOUT_SECONDS = 60
# Pauses between tries that brought no new byte. A try that brings some starts the count again.
RETRY_SECONDS = (1.0, 2.0, 4.0)


def download(model: Model, source: Source, target: Path, progress: Callable[[int], None]) -> None:
    """`progress` gets the number of bytes that `target` holds."""
    hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
    url = f"{hub}/{model.repository}/resolve/{model.revision}/{source.name}"
    # What an earlier run left may be damaged, so it earns one fresh start.
    for _ in range(2 if size_of(target) else 1):
        try:
            _complete(url, source, target, progress)
        except (httpx.HTTPError, httpx.InvalidURL, EOFError) as error:
            raise PiiError(
                f"The download of {model.repository} stopped ({_reason(error)}).",
                "Check the network, any proxy and HF_ENDPOINT, then run `pii model fetch` to resume.",
            ) from error
        with open(target, "rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == source.sha256:
                return
        target.unlink()
    raise PiiError(
        f"The downloaded {source.name} of {model.repository} does not have the expected hash.",
        "Check that no proxy or HF_ENDPOINT mirror alters it, then run `pii model fetch`.",
    )


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _complete(url: str, source: Source, target: Path, progress: Callable[[int], None]) -> None:
    pauses, furthest = iter(RETRY_SECONDS), size_of(target)
    while size_of(target) < source.size:
        try:
            _append(url, source, target, progress)
        except (httpx.HTTPError, EOFError) as error:
            if size_of(target) > furthest:
                pauses, furthest = iter(RETRY_SECONDS), size_of(target)
            elif _is_final(error) or (pause := next(pauses, None)) is None:
                raise
            else:
                time.sleep(pause)
    progress(source.size)


def _append(url: str, source: Source, target: Path, progress: Callable[[int], None]) -> None:
    headers = {"Range": f"bytes={size_of(target)}-", "Accept-Encoding": "identity"}
    with httpx.stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS
    ) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with open(target, "ab" if resumed else "wb") as file:
            for block in response.iter_bytes():
                file.write(block)
                if file.tell() > source.size:
                    break
                progress(file.tell())
    if size_of(target) < source.size:
        raise EOFError


def _is_final(error: Exception) -> bool:
    if not isinstance(error, httpx.HTTPStatusError):
        return False
    return error.response.is_client_error and error.response.status_code != httpx.codes.TOO_MANY_REQUESTS


def _reason(error: Exception) -> str:
    """Not the error's own text, which can quote a proxy's password or a signed link."""
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "an untrusted certificate; SSL_CERT_FILE can name your own authority"
    return "the file was cut short" if isinstance(error, EOFError) else type(error).__name__
