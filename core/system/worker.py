"""Runs one heavy object in a child process, which gives all its memory back when it has been idle."""

import importlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from pii.core.errors import PiiError
from pii.core.system.crashes import explain, record

IDLE_SECONDS = 600

# Whether whoever asked for the present work has hung up, so that the rest of it can be dropped.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


class Worker:
    """`factory` is `module:callable`. Calls take turns in order of arrival, so keep each one short."""

    def __init__(self, purpose: str, factory: str, *arguments: object) -> None:
        self._purpose = purpose
        self._recipe = (factory, arguments)
        self._turns = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def call(self, method: str, *arguments: object, seconds: float = 120) -> Any:
        if is_abandoned.get()():
            raise PiiError("The request was cancelled.", "Send it again.")
        return self._turns.submit(self._call, (method, arguments), seconds).result()

    def close(self) -> int | None:
        """Returns the child's exit status."""
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError):
                process.communicate()
        return process.returncode if process else None

    def _call(self, request: object, seconds: float) -> Any:
        # The child can leave for idleness just as a call arrives, so one death earns a second try.
        for _ in range(2):
            try:
                failure, result = self._exchange(request, seconds)
            except (EOFError, OSError, pickle.UnpicklingError):
                status = self.close()
                continue
            if failure:
                raise failure
            return result
        death = f"The process for {self._purpose} died."
        raise PiiError(
            death + record(f"{death} Exit status: {status}"), "Free some memory, then run `pii doctor`."
        )

    def _exchange(self, request: object, seconds: float) -> Any:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with _limited(seconds, self._process.kill) as is_late:
            try:
                pickle.dump((self._recipe, request), requests)
                requests.flush()
                return pickle.load(answers)
            finally:
                if is_late.is_set():
                    self.close()
                    late = f"The process for {self._purpose} took over {seconds:.0f} s."
                    raise PiiError(late, "Try a smaller input.")


@contextmanager
def _limited(seconds: float, end: Callable[[], object]) -> Iterator[threading.Event]:
    """Windows cannot wait for a pipe with a timeout, so a thread ends the process that holds it."""
    is_late = threading.Event()

    def expire() -> None:
        is_late.set()
        end()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield is_late
    finally:
        timer.cancel()


def _serve() -> None:
    answers = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # Libraries print.
    subject = None
    while True:
        with _limited(IDLE_SECONDS, lambda: os._exit(0)):
            (factory, factory_arguments), (method, arguments) = pickle.load(sys.stdin.buffer)
        answer: tuple[PiiError | None, object]
        try:
            if subject is None:
                module, name = factory.split(":")
                subject = getattr(importlib.import_module(module), name)(*factory_arguments)
            answer = None, getattr(subject, method)(*arguments)
        except PiiError as error:
            answer = error, None
        except Exception as error:
            answer = PiiError("A helper process failed.", explain(error)), None
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
