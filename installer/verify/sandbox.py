"""A real host in a throwaway home, with dummy keys and no way past the scripted provider."""

import os
import secrets
import site
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pii.core.errors import PiiError, unknown_name
from pii.core.hosts import Host
from pii.core.system import by_system
from pii.core.system.files import delete_folder, private_dir
from pii.core.system.launch import pii_command
from pii.core.system.processes import find_program, kill_detached, start_detached
from pii.core.trial import Site
from pii.installer.verify.provider import Provider
from pii.installer.verify.script import Reply, Step

TIMEOUT_SECONDS = 180
# Without these, sockets fail there and programs do not find their shell.
_WINDOWS_NEEDS = (
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMDATA", "PROGRAMFILES"),
    *("PROGRAMFILES(X86)", "PROCESSOR_ARCHITECTURE", "CLAUDE_CODE_GIT_BASH_PATH"),
)
Finished = subprocess.CompletedProcess[str]


def _new_root() -> Path:
    """Numbered, since the tagger can take random letters before `/home` for a user's name."""
    # The usual folder on macOS is too deep for the socket that a real home gets.
    folder = by_system(linux=tempfile.gettempdir(), macos="/tmp", windows=tempfile.gettempdir())
    while True:
        root = Path(folder, f"pii-test-{10_000 + secrets.randbelow(90_000)}")
        with suppress(FileExistsError):
            root.mkdir(0o700)
            return private_dir(root).resolve()


def _account_variables(home: Path, temp: Path) -> dict[str, str]:
    shell = find_program("bash") or "/bin/sh"
    unix = {"USER": home.name, "LOGNAME": home.name, "TMPDIR": str(temp), "SHELL": shell}
    windows = {
        **{name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ},
        "USERNAME": home.name,
        "USERPROFILE": str(home),
        "HOMEDRIVE": home.drive,
        "HOMEPATH": str(home).removeprefix(home.drive),
        "APPDATA": str(home / "AppData/Roaming"),
        "LOCALAPPDATA": str(home / "AppData/Local"),
        **dict.fromkeys(("TEMP", "TMP"), str(temp)),
    }
    return {"HOME": str(home), **by_system(linux=unix, macos=unix, windows=windows)}


class Sandbox:
    def __init__(
        self,
        host: Host,
        provider: Provider,
        variants: Iterable[str] = (),
        *,
        user: str = "user",
        variables: Mapping[str, str] | None = None,
    ) -> None:
        if not host.trial:
            raise PiiError(f"{host.title} has no offline trial.", "Ask its plugin's author to add one.")
        self.host, self.provider, self.trial = host, provider, host.trial()
        chosen = frozenset(variants)
        for variant in chosen.difference(self.trial.variants):
            raise unknown_name("variant", variant, self.trial.variants)
        self.root = _new_root()
        self.home = self.root / "home" / user
        self.project = self.home / "shop"
        self.site = Site(self.home, self.project, provider.url, chosen)
        self.environment = {**self._clean_environment(), **(variables or {})}

    def __enter__(self) -> Self:
        self.project.mkdir(parents=True)
        (self.root / "tmp").mkdir()
        self.environment |= self.trial.prepare(self.site)
        self.execute(["git", "init", "--quiet", "--initial-branch=main"]).check_returncode()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self.service_lock():
                self.pii("service", "stop")
        finally:
            delete_folder(self.root)

    def service_lock(self) -> Path | None:
        """Hosts remove folders as they work, which `os.walk` passes over and `rglob` fails on."""
        folders = (folder for folder, _, files in os.walk(self.home) if "service.lock" in files)
        return next((Path(folder, "service.lock") for folder in folders), None)

    def put(self, name: str, content: str) -> Path:
        """Makes a file in the project."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
        return path

    def configure(self, toml: str) -> None:
        """Call it before pii first runs here: a later loosening needs `pii policy trust`."""
        Path(self.environment["PII_CONFIG"]).write_bytes(toml.encode())

    def pii(self, *arguments: str, stdin: str = "") -> Finished:
        return self.execute(pii_command(*arguments), stdin)

    def install(self, *flags: str) -> Finished:
        finished = self.pii("install", "--target", self.host.name, "--yes", *flags)
        if finished.returncode:
            said = (finished.stdout + finished.stderr).strip()
            raise PiiError("Installing into a throwaway home failed.", f"See what it said:\n{said}")
        return finished

    def run(
        self,
        prompt: str,
        *steps: Step,
        flags: Sequence[str] = (),
        resume: bool = False,
        timeout: float = TIMEOUT_SECONDS,
    ) -> Finished:
        """One headless turn of the host, in which the model takes `steps`."""
        self.provider.script(*steps)
        command = [self.host.switches.program, *self.trial.headless(prompt, flags, resume)]
        finished = self.execute(command, timeout=timeout)
        self.provider.raise_error()
        return finished

    def execute(self, command: Sequence[str], stdin: str = "", timeout: float = TIMEOUT_SECONDS) -> Finished:
        with self.start(command) as process:
            try:
                output = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                cause = f"`{Path(command[0]).name}` did not finish in {timeout:g} seconds."
                raise PiiError(cause, "Run `pii doctor`, then try again.") from None
            finally:
                kill_detached(process)
        return subprocess.CompletedProcess(command, process.returncode, *output)

    def start(self, command: Sequence[str]) -> subprocess.Popen[str]:
        """Starts a program in the project, with pipes. The caller ends it."""
        if not (program := find_program(command[0], path=self.environment["PATH"])):
            raise PiiError(f"`{command[0]}` is not on PATH.", "Install it, or add its folder to PATH.")
        pipe = subprocess.PIPE
        return start_detached(
            [program, *command[1:]],
            cwd=self.project,
            env=self.environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            errors="replace",
        )

    def shell(self, command: str) -> Reply:
        """This and the methods below give a step in which the model calls this host's own tool."""
        return Reply(calls=(self.trial.shell(self.site, command),))

    def read(self, path: str | Path) -> Reply:
        return Reply(calls=(self.trial.read(self.site, str(path)),))

    def write(self, path: str | Path, content: str) -> Reply:
        return Reply(calls=(self.trial.write(self.site, str(path), content),))

    def edit(self, path: str | Path, old: str, new: str) -> Reply:
        return Reply(calls=(self.trial.edit(self.site, str(path), old, new),))

    def mcp(self, server: str, tool: str, arguments: Mapping[str, Any]) -> Reply:
        return Reply(calls=(self.trial.mcp(self.site, server, tool, arguments),))

    def _clean_environment(self) -> dict[str, str]:
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), self.provider.url)
        return {
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
            "PATH": os.environ.get("PATH", os.defpath),
            # Some hosts refuse a home inside the temp folder, so that folder lies beside the home.
            **_account_variables(self.home, self.root / "tmp"),
            "PWD": str(self.project),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            # Git over SSH would go round the proxy.
            "GIT_ALLOW_PROTOCOL": "file:http:https",
            # After `pip install --user`, Python finds pii through the real home.
            "PYTHONUSERBASE": site.getuserbase(),
            "PII_CONFIG": str(self.root / "config.toml"),
        }
