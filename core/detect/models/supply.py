"""Downloads and loads the models in the background, and lets requests wait for that."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from pii.core.detect.models import fetch
from pii.core.detect.models.detector import ModelDetector
from pii.core.errors import PiiError
from pii.core.system.crashes import explain


class ModelSupply:
    def __init__(self, folder: Path) -> None:
        self.plugin = ModelDetector(folder)
        self.failure = ""
        self.folder = folder
        self._downloaded: float | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def on_disk(self) -> bool:
        return fetch.is_ready(self.folder)

    @property
    def downloading(self) -> bool:
        return self._downloaded is not None

    @property
    def progress(self) -> str:
        """What is being waited for, if anything."""
        if (share := self._downloaded) is not None:
            return f"downloading the model {share:.0%}"
        return "loading the model" if self._busy else ""

    @property
    def _busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def prepare(self) -> None:
        with self._lock:
            if self._busy or self.plugin.loaded:
                return
            self.failure = ""
            self._downloaded = None if self.on_disk else 0.0
            self._thread = threading.Thread(target=self._prepare, daemon=True)
            self._thread.start()

    def wait(self, still_needed: Callable[[], bool], seconds: float = float("inf")) -> bool:
        """Waits for the download only: a text that needs no model should not wait for one to load."""
        self.prepare()
        deadline = time.monotonic() + seconds
        while self.downloading and still_needed():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        if self.failure and still_needed():
            raise PiiError(self.failure, "To go on with weaker detection, type `pii: rules-only`.")
        return True

    def wait_until_loaded(self) -> None:
        if self._thread:
            self._thread.join()

    def _prepare(self) -> None:
        try:
            if self.downloading:
                fetch.ensure(self.folder, self._note_progress)
            self._downloaded = None
            self.plugin.warm()
        except Exception as error:  # The edge of a thread.
            self.failure = explain(error)
            self._downloaded = None

    def _note_progress(self, share: float) -> None:
        self._downloaded = share
