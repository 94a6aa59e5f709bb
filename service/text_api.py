"""What the command line asks of the service. Each request names the caller's folder and config."""

import base64
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from pii.core.masking.restoring import substituted, written_placeholders
from pii.core.session.attachments import mask_media
from pii.core.session.session import Session
from pii.core.store.log import Event
from pii.service.context import Context
from pii.service.wire.wire import Json


def session_for(context: Context, payload: Json) -> Session:
    context.last_used = time.monotonic()
    return context.protector.one_off(payload.get("cwd"), payload.get("config"))


def _readiness(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    in_force, models = session.in_force, session.workshop.models
    is_missing = in_force.policy.detector == "models" and not models.on_disk
    return {"pending": in_force.pending, "missing_models": str(models.folder) if is_missing else None}


def _mask(context: Context, payload: Json) -> Json:
    return {"text": session_for(context, payload).mask_once_and_for_all(payload["text"], payload["encoding"])}


def _mask_media(context: Context, payload: Json) -> Json:
    masked = mask_media(session_for(context, payload), base64.b64decode(payload["data"]))
    picture = masked.picture and base64.b64encode(masked.picture).decode()
    return {"text": masked.text, "picture": picture, "media_type": masked.media_type}


def _restore(context: Context, payload: Json) -> Json:
    session = session_for(context, payload)
    vault = session.bench.stores.vault
    written = written_placeholders(payload["text"])
    entries = vault.lookup_all(written)
    by_category = Counter(entry.category for entry in entries.values())
    session.log(Event("restore", category, "command-line", count) for category, count in by_category.items())
    return {
        "text": substituted(payload["text"], entries, "exact"),
        "unknown": sorted(written - entries.keys()),
    }


def _detect(context: Context, payload: Json) -> list[Any]:
    session = session_for(context, payload)
    session.wait_for_models()
    return session.workshop.detectors.find(payload["texts"], session.policy)


def _vault_counts(context: Context, payload: Json) -> Json:
    return session_for(context, payload).bench.stores.vault.counts()


def _forget(context: Context, payload: Json) -> int:
    """Takes placeholders, values and categories."""
    bench = session_for(context, payload).bench
    names = set(payload["names"])
    entries = bench.stores.vault.entries()
    chosen = [e.placeholder for e in entries if names & {e.placeholder, e.exact, e.decoded, e.category}]
    if chosen:
        # The cache can hold a value too, in what the model wrote or a tool was given.
        bench.stores.cache.expire(keep_days=0)
    count = bench.stores.vault.forget(chosen)
    context.protector.workshop.tidy()
    return count


VERBS: Mapping[str, Callable[[Context, Json], Any]] = {
    "readiness": _readiness,
    "mask": _mask,
    "mask-media": _mask_media,
    "restore": _restore,
    "detect": _detect,
    "vault-counts": _vault_counts,
    "forget": _forget,
}
