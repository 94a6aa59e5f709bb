"""Stops a prompt whose provider does not lead to the gateway. Codex tells a hook nothing of its base URL."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path

from pii.adapters.shared.installing import is_gateway
from pii.core.errors import PiiError
from pii.core.setup import value_at

_ON_THIS_MACHINE = ("ollama", "lmstudio")


def require_gateway(home: Path, transcript: str | None) -> None:
    """A thread keeps the provider that it began with, which its transcript names in the first line."""
    provider = None
    with suppress(OSError, ValueError), open(transcript or "", "rb") as lines:
        provider = value_at(json.loads(lines.readline()), ("payload", "model_provider"))
    if not isinstance(provider, str) or provider in _ON_THIS_MACHINE:
        return
    key = ("openai_base_url",) if provider == "openai" else ("model_providers", provider, "base_url")
    for file in (home / "config.toml", *home.glob("*.config.toml")):
        with suppress(OSError, ValueError):
            if url := value_at(tomllib.loads(file.read_text("utf-8-sig")), key):
                if is_gateway(url):
                    return
                break
    raise PiiError(
        f"Codex's provider `{provider}` does not lead to the gateway, so this prompt would go out unmasked.",
        "Define it in config.toml, run `pii install --target codex` and restart Codex. "
        "If its base URL cannot be changed, run `pii install --target codex --no-gateway`.",
    )
