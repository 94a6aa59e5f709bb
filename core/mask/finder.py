"""Finds values by the detectors, whose results are cached, and by the vault, whose results are not."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import pii
from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.disguises import Disguises
from pii.core.detect.engine import Detector
from pii.core.mask.known import KnownValues, create_index
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.store.cache import Cache
from pii.core.store.stores import Stores
from pii.core.system.files import change_stamp
from pii.core.system.plugins import plugin_manager

# An upgrade from a clone keeps the version, and may find what the earlier detectors missed.
_BUILD = f"{pii.__version__} {change_stamp(Path(pii.__file__))}"


class Detectors:
    def __init__(self) -> None:
        self._built = lru_cache(8)(self._build)

    def find(
        self, texts: Sequence[str], policy: Policy, decided: Mapping[str, list[Span]] = {}
    ) -> list[list[Span]]:
        return self._built(policy.plugins, policy.detector == "models").find(texts, policy, decided)

    def find_by_rules(self, text: str, policy: Policy) -> list[Span]:
        return self._built(policy.plugins, False).find([text], policy)[0]

    def _build(self, plugins: tuple[str, ...], with_tagger: bool) -> Detector:
        return Detector(plugin_manager(built_in_detectors(with_tagger=with_tagger), plugins))


class Finder:
    def __init__(self, detectors: Detectors, stores: Stores, cache: Cache) -> None:
        self._detectors = detectors
        self._stores = stores
        self._cache = cache
        self._known = lru_cache(32)(self._build_known)
        create_index(stores.vault)

    def detected(
        self, texts: Sequence[str], policy: Policy, decided: Mapping[str, list[Span]] = {}
    ) -> list[list[Span]]:
        """`decided` has the places of a text that need no detector."""
        keys = [self._key(text, policy, decided.get(text, ())) for text in texts]
        clean, cached = self._stores.conversations.get_all(keys), self._cache.get_all(keys)
        found = {
            text: [] if is_clean else list(map(Span._make, spans))
            for text, is_clean, spans in zip(texts, clean, cached, strict=True)
            if is_clean or spans is not None
        }
        if unseen := {key: text for key, text in zip(keys, texts, strict=True) if text not in found}:
            new = list(unseen.values())
            found |= zip(new, self._detectors.find(new, policy, decided), strict=True)
            self._cache.put({key: found[text] for key, text in unseen.items()})
        return [found[text] for text in texts]

    def declare_clean(self, masked: str, policy: Policy) -> None:
        """Not in the cache, since the detectors could find something else in it."""
        self._stores.conversations.put({self._key(masked, policy): True})

    def known(
        self, texts: Sequence[str], policy: Policy, project: Path | None, masked: Sequence[list[Span]] = ()
    ) -> list[list[Span]]:
        """`masked` has what was found in each text already, and need not be looked up."""
        return self._known(project).find(texts, policy, by_text(texts, masked))

    def _build_known(self, project: Path | None) -> Detector:
        strong = KnownValues(self._stores.vault, None)
        return Detector(plugin_manager([KnownValues(self._stores.vault, project), Disguises((strong,))]))

    def _key(self, text: str, policy: Policy, decided: Sequence[Span] = ()) -> bytes:
        places = (f"{span.start} {span.end}" for span in decided)
        return self._stores.cipher.digest("detected", _BUILD, policy.fingerprint, text, *places)


def by_text(texts: Sequence[str], spans: Sequence[list[Span]]) -> dict[str, list[Span]]:
    """Without the texts that repeat, since what holds for one copy need not hold for another."""
    times = Counter(texts)
    return {text: found for text, found in zip(texts, spans, strict=False) if times[text] == 1}
