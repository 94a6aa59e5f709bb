"""Works out, in memory, what installing or removing one target does to each file."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pii.core.setup import Edit, Key, Place, Setup
from pii.core.store.routes import Routes
from pii.installer.draft import Draft
from pii.installer.receipt import Receipt, RecordedEdit, owner_of


class Plan:
    """Also the `Settings` that adapters read."""

    def __init__(self, place: Place, receipt: Receipt, routes: Routes) -> None:
        self.place = place
        self.owner = owner_of(place)
        self.drafts: dict[Path, Draft] = {}
        self.order: list[Path] = []
        """The files to write, so ordered that a crash between two leaves the host working."""
        self.upstreams: list[str] = []
        self._receipt = receipt
        self._routes = routes

    def read(self, file: Path, comments: bool = True) -> Mapping[str, Any]:
        if not comments:
            self.draft(file).json.require_plain()
        return self.draft(file).document.data

    def original(self, file: Path, key: Key) -> Any:
        return self.draft(file).original(key)

    def gateway_url(self, upstream: str | None) -> str:
        if upstream:
            self.upstreams.append(upstream)
        return self._routes.url(self.place.target, upstream)

    def draft(self, file: Path) -> Draft:
        if file not in self.drafts:
            self.drafts[file] = Draft(file, self._receipt.files.get(file))
        return self.drafts[file]

    def recorded(self) -> list[tuple[Path, RecordedEdit]]:
        records = self._receipt.files.items()
        return [(file, one) for file, record in records for one in record.changes if one.owner == self.owner]

    def changed(self) -> list[Draft]:
        return [draft for draft in map(self.draft, self.order) if draft.after != draft.before]

    def install(self, setup: Setup) -> None:
        wanted = set()
        for edit in setup.edits(self.place, self):
            wanted.add((edit.file, self._touch(edit.file).apply(edit, self.owner)))
        renewed = {(file, change.kind, change.key, change.marker) for file, change in wanted if change}
        for file, change in reversed(self.recorded()):
            if (file, change) in wanted:
                continue
            if (file, change.kind, change.key, change.marker) in renewed:
                self._touch(file).changes.remove(change)
            else:
                self._touch(file).undo(change)

    def uninstall(self, setup: Setup | None) -> None:
        """The receipt suffices. The adapter, if it can still be loaded, finds what the receipt misses."""
        edits = self._edits_so_far(setup) if setup else []
        renames = list(setup.before_removal(self.place, self)) if setup else []
        for file, change in reversed(self.recorded()):
            self._touch(file).undo(change)
        for edit in reversed(edits):
            self._touch(edit.file).remove_unrecorded(edit)
        for rename in renames:
            self._touch(rename.file).rename_table(rename)

    def _edits_so_far(self, setup: Setup) -> list[Edit]:
        """An adapter that refuses or fails to install must not stand in the way of removing."""
        trial, edits = Plan(self.place, self._receipt, self._routes), []
        with contextlib.suppress(Exception):
            for edit in setup.edits(self.place, trial):
                trial.draft(edit.file).apply(edit, self.owner)
                edits.append(edit)
        return edits

    def _touch(self, file: Path) -> Draft:
        if file not in self.order:
            self.order.append(file)
        return self.draft(file)
