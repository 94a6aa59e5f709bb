"""Results that can be worked out again. A file that is lost or damaged, at any moment, starts anew."""

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pii.core.errors import PiiError
from pii.core.store.database import Database, delete_database
from pii.core.store.items import SCHEMA, Items, Key
from pii.core.store.stores import Stores

MOST_BYTES = 64 << 20
_Result = TypeVar("_Result")


class Cache:
    def __init__(self, path: Path | None, stores: Stores) -> None:
        self._path = path
        self._stores = stores
        self._items: Items | None = None
        self._lock = threading.Lock()

    def get_all(self, keys: Sequence[Key]) -> list[Any]:
        return self._use(lambda items: items.get_all(keys)) or [None] * len(keys)

    def put(self, results: Mapping[Key, Any]) -> None:
        self._use(lambda items: items.put(results))

    def expire(self) -> None:
        self._use(Items.expire)

    def close(self) -> None:
        if items := self._items:
            self._items = None
            items.database.close()

    def _use(self, work: Callable[[Items], _Result]) -> _Result | None:
        with self._lock:
            try:
                if self._items is None:
                    database = Database(self._path, SCHEMA, "", version=2)
                    self._items = Items(database, self._stores.cipher, self._stores.vault.today, MOST_BYTES)
                return work(self._items)
            except PiiError:
                self.close()
                if self._path:
                    delete_database(self._path)
                return None
