"""The heavy parts that all conversations share. Each is built when it is first needed."""

import gc
import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pii.core.calls import Switches
from pii.core.detect.tagger import plugin as tagger
from pii.core.guard.engine import Guard, built_in_rules
from pii.core.mask.finder import Detectors, Finder
from pii.core.mask.recent import Recent
from pii.core.media.reader import MediaReader
from pii.core.policy import Policy
from pii.core.store.cache import Cache
from pii.core.store.format_1 import move_out_of_cache
from pii.core.store.stores import Stores, open_stores
from pii.core.system import paths
from pii.core.system.plugins import plugin_manager
from pii.core.system.processes import give_memory_back


@dataclass(frozen=True)
class Storage:
    """The stores, and what works on them."""

    stores: Stores
    cache: Cache
    finder: Finder
    recent: Recent[Any]
    by_model: deque[str] = field(default_factory=lambda: deque(maxlen=256), repr=False)
    """The latest calls, as a model wrote them."""


class Resources:
    def __init__(self, switches: Sequence[Switches]) -> None:
        self.detectors = Detectors()
        self.media = MediaReader()
        self._switches = switches
        self._guards = lru_cache(4)(self._build_guard)
        self._storages: dict[str, Storage] = {}
        self._lock = threading.Lock()

    @property
    def holds_unsaved_values(self) -> bool:
        return "memory" in self._storages

    def storage(self, policy: Policy) -> Storage:
        """A vault that fails to open is tried again next time, so unlocking the keyring is enough."""
        with self._lock:
            if policy.vault not in self._storages:
                stores = open_stores(on_disk=policy.vault == "disk")
                if cache_file := paths.cache_file() if policy.vault == "disk" else None:
                    move_out_of_cache(cache_file, stores)
                cache = Cache(cache_file, stores)
                finder = Finder(self.detectors, stores, cache)
                self._storages[policy.vault] = Storage(stores, cache, finder, Recent())
            return self._storages[policy.vault]

    def guard(self, policy: Policy) -> Guard:
        return self._guards(policy.plugins)

    def tidy(self) -> None:
        """Expires old entries, and lets go of all that can be read again from disk."""
        for storage in list(self._storages.values()):
            storage.stores.vault.expire()
            storage.stores.conversations.expire()
            storage.stores.journal.expire()
            storage.cache.expire()
            storage.recent.clear()
        tagger.unload()
        gc.collect()
        give_memory_back()

    def close(self) -> None:
        self.media.close()
        # Closing folds each write-ahead log into its file, so that a copy of that file is a whole backup.
        for storage in list(self._storages.values()):
            storage.stores.close()
            storage.cache.close()

    def _build_guard(self, plugins: tuple[str, ...]) -> Guard:
        return Guard(plugin_manager(built_in_rules(), plugins), self._switches)
