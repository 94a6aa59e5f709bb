"""The command line's end of the control socket. It starts the service when that is needed."""

import json
import os
import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pii.cli.exchange import NoAnswer, exchange
from pii.cli.hook_client import STATE
from pii.core.errors import PiiError
from pii.core.spans import Span
from pii.core.system import paths
from pii.core.system.files import delete, locked

if TYPE_CHECKING:
    from subprocess import Popen

# At a first start on Windows, the virus scanner reads each library.
_START_SECONDS = 90


def stopped_early() -> PiiError:
    return PiiError("The service stopped before it answered.", "Try again.")


class ServiceClient:
    _noticed = ""

    def running(self) -> dict[str, Any] | None:
        """The service's state. It never starts the service."""
        try:
            return dict(self._send(STATE, {}))
        except OSError:
            return None

    def start(self) -> dict[str, Any]:
        try:
            return dict(self._send(STATE, {}))
        except PermissionError as error:
            raise PiiError("A sandbox keeps this command from pii's service.", "Run it outside.") from error
        except OSError:
            pass
        with locked(paths.data_dir() / "start.lock"):
            deadline = time.monotonic() + _START_SECONDS
            process = None
            while (state := self._loaded()) is None:
                if time.monotonic() > deadline or (process and process.poll() == 1):
                    raise PiiError("The service did not start.", "Run `pii service run` to see why.")
                # A service that is winding down holds the lock a little longer.
                if process is None or process.poll() is not None:
                    process = _spawn()
                time.sleep(0.02)
        return state

    def _loaded(self) -> dict[str, Any] | None:
        """A new service listens at once, and is silent until it has loaded."""
        try:
            return self.running()
        except NoAnswer:
            return None

    def stop(self) -> bool:
        """Returns once it has let go of its port and files. False if none was running."""
        try:
            if self.running() is None:
                return False
            self._send("service/stop", {})
        except (FileNotFoundError, ConnectionError):
            pass  # It was winding down already.
        except NoAnswer:
            return _stop_by_force()
        with locked(paths.service_lock()):
            return True

    def warm(self) -> None:
        self.ask("service/warm")

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        answer = self.ask("text/detect", texts=texts)
        if answer["notice"] and answer["notice"] != self._noticed:
            self._noticed = answer["notice"]
            print(f"pii: {self._noticed}", file=sys.stderr)
        return [list(map(Span._make, spans)) for spans in answer["spans"]]

    def ask(self, verb: str, **payload: object) -> Any:
        payload |= {"cwd": os.getcwd(), "config": str(paths.config_file())}
        try:
            try:
                return self._send(verb, payload)
            except (FileNotFoundError, ConnectionRefusedError):
                self.start()
                return self._send(verb, payload)
        except ConnectionError as error:
            raise stopped_early() from error

    def _send(self, verb: str, payload: object) -> Any:
        body = json.dumps(payload, ensure_ascii=False).encode(errors="backslashreplace")
        return json.loads(exchange(str(paths.socket_file()), verb, body) or "null")


def _spawn() -> "Popen[bytes]":
    from pii.core.system.processes import start_detached

    # The service leaves the caller's folder, so relative settings are resolved here.
    environment = os.environ | {"PII_CONFIG": str(paths.config_file())}
    return start_detached([sys.executable, "-P", "-m", "pii.service.main"], env=environment)


def _stop_by_force() -> bool:
    from pii.core.system.processes import terminate

    try:
        with locked(paths.service_lock(), wait=False):
            # It died long ago, and the silence comes from another program that has its port now.
            delete(paths.socket_file())
            return False
    except TimeoutError:
        terminate(int(paths.service_pid().read_bytes()))
    with locked(paths.service_lock()):
        return True
