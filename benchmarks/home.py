"""Throwaway homes with default settings: an empty one, and one that has been worked in."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from benchmarks.corpora import KINDS, corpus
from benchmarks.loopback import Conversation, IdleProvider

_PII = Path(sys.executable).with_name("pii")
_CUSTOMER_TABLES, _TABLE_SIZE = 5, 500_000


def milliseconds(action: Callable[[], object], runs: int = 31) -> float:
    """The median wall time."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


class Home:
    """Claude Code is set up in it, and talks to `provider`."""

    def __init__(self, folder: Path, provider: IdleProvider) -> None:
        self.folder, self.project, self.provider = folder, folder / "shop", provider
        proxy = {"HTTPS_PROXY": provider.url, "NO_PROXY": "127.0.0.1"}
        self.environment = {
            "HOME": str(folder),
            "PATH": os.defpath,
            "ANTHROPIC_BASE_URL": provider.url,
        } | proxy
        self.project.mkdir()
        self.execute(["git", "init", "--quiet"])
        self.run("install", "--target", "claude-code", "--yes")
        self._settings = json.loads((folder / ".claude/settings.json").read_bytes())
        self.environment |= self._settings["env"]
        self.gateway = httpx.Client(
            base_url=self.environment["ANTHROPIC_BASE_URL"], trust_env=False, timeout=None
        )

    def execute(self, command: list[str], text: str = "", check: bool = True) -> str:
        options = {"env": self.environment, "cwd": self.project, "stdout": subprocess.PIPE, "check": check}
        return subprocess.run(command, input=text.encode(), **options).stdout.decode()

    def run(self, *arguments: str, text: str = "", check: bool = True) -> tuple[str, float]:
        """The output of `pii`, and the wall time of the whole command."""
        began = time.perf_counter()
        return self.execute([str(_PII), *arguments], text, check), time.perf_counter() - began

    def hook(self, event: str, conversation: str, **fields: object) -> str:
        """Through a shell, as the host runs it."""
        return self.execute(
            ["sh", "-c", self._settings["hooks"][event][0]["hooks"][0]["command"]],
            self.event(event, conversation, **fields),
        )

    def event(self, name: str, conversation: str, **fields: object) -> str:
        return json.dumps(
            {"session_id": conversation, "cwd": str(self.project), "hook_event_name": name} | fields
        )

    def conversation(self, size: int = 0) -> Conversation:
        conversation = Conversation(self.project, size)
        self.hook("UserPromptSubmit", conversation.id, prompt="Look into it.")
        return conversation

    def megabytes(self) -> int:
        """Of the service and its children, without mapped files, which Linux can drop."""
        service = psutil.Process(json.loads(self.run("status", "--json", check=False)[0])["service"]["pid"])
        maps = (each for process in (service, *service.children()) for each in process.memory_maps())
        return sum(each.anonymous for each in maps) >> 20


@contextmanager
def empty_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory() as folder, IdleProvider() as provider:
        home = Home(Path(folder), provider)
        try:
            yield home
        finally:
            home.gateway.close()
            home.run("service", "stop")


@contextmanager
def lived_in_home() -> Iterator[Home]:
    """With 20,000 customers in the project and the vault, and earlier conversations on every kind of text."""
    with empty_home() as home:
        for number in range(_CUSTOMER_TABLES):
            (home.project / f"customers{number}.csv").write_text(corpus("table", _TABLE_SIZE, -number))
            home.run("mask", f"customers{number}.csv")
        for kind in KINDS:
            home.conversation().add(corpus(kind, 20_000, -1)).send(home.gateway)
        yield home
