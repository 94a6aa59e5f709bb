"""What is stored, as the dashboard and the reporting commands may read it. Reading changes nothing."""

from collections.abc import Mapping

from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.store import log_queries
from pii.core.store.stores import Stores


class Records:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self.threads, self.steps = stores.journal.threads, stores.journal.steps
        self.entries, self.counts = stores.vault.entries, stores.vault.counts
        self.verify_log = stores.log.verify

    def totals(self, since: float) -> list[log_queries.Total]:
        return log_queries.totals(self._stores.log, since)

    def log_rows(self, filters: Mapping[str, str], before: int, limit: int) -> list[log_queries.Row]:
        return log_queries.newest(self._stores.log, filters, before, limit)

    def entries_in(self, text: str) -> dict[str, Entry]:
        """Unlike a restore, this keeps no value from expiring."""
        return {it.placeholder: it for it in self.entries(PLACEHOLDER.findall(text))}

    def name_for(self, folder: str) -> str:
        """One that tells nothing of it."""
        return self._stores.cipher.digest("project", folder).hex()[:12]
