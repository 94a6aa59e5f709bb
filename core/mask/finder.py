"""Finds values by the detectors, whose results are cached, and by the vault, whose results are not."""

import os
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pii
from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.mask.known import KnownValues
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.store.stores import Stores
from pii.core.system.plugins import plugin_manager

# An upgrade from a clone keeps the version, and may find what the earlier detectors missed.
_BUILD = f"{pii.__version__} {os.stat(pii.__file__).st_ctime_ns}"


class Detectors:
    def __init__(self, model_plugin: object) -> None:
        self._model_plugin = model_plugin
        self._built = lru_cache(8)(self._build)

    def find(self, texts: Sequence[str], policy: Policy) -> list[list[Span]]:
        return self._built(policy.plugins, policy.detector == "models").find(texts, policy)

    def find_by_rules(self, text: str, policy: Policy) -> list[Span]:
        return self._built(policy.plugins, False).find([text], policy)[0]

    def _build(self, plugins: tuple[str, ...], with_models: bool) -> Detector:
        built_in = [*built_in_detectors(), *([self._model_plugin] if with_models else [])]
        return Detector(plugin_manager(built_in, plugins))


class Finder:
    def __init__(self, detectors: Detectors, stores: Stores) -> None:
        self._detectors = detectors
        self._stores = stores
        self._known: tuple[KnownValues, Detector] | None = None
        self._loading = threading.Lock()

    def detected(self, texts: Sequence[str], policy: Policy) -> list[list[Span]]:
        keys = [_key(text, policy) for text in texts]
        cached = self._stores.cache.get_all(keys)
        unseen = [text for text, spans in zip(texts, cached, strict=True) if spans is None]
        found = dict(zip(unseen, self._detectors.find(unseen, policy), strict=True)) if unseen else {}
        self._stores.cache.put({_key(text, policy): spans for text, spans in found.items()})
        return [
            found[text] if spans is None else list(map(Span._make, spans))
            for text, spans in zip(texts, cached, strict=True)
        ]

    def declare_clean(self, masked: str, policy: Policy) -> None:
        self._stores.cache.put({_key(masked, policy): []}, overwrite=False)

    def known(self, texts: Sequence[str], policy: Policy) -> list[list[Span]]:
        return self._loaded()[1].find(texts, policy)

    def learn(self, values: Iterable[tuple[str, str]]) -> None:
        self._loaded()[0].learn(values)

    def unload(self) -> None:
        with self._loading:
            self._known = None

    def _loaded(self) -> tuple[KnownValues, Detector]:
        with self._loading:
            if self._known is None:
                known = KnownValues()
                entries = self._stores.vault.entries()
                known.learn(
                    (form, entry.category) for entry in entries for form in {entry.exact, entry.decoded}
                )
                self._known = known, Detector(plugin_manager([known]))
            return self._known


def _key(text: str, policy: Policy) -> tuple[str, ...]:
    return "detected", _BUILD, policy.fingerprint, text
