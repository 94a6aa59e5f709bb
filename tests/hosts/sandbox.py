"""The sandbox of `pii verify`, with what only tests need: a terminal, an MCP server and commits."""

import json
import sys
from pathlib import Path

from pii.installer.verify.sandbox import Sandbox
from tests.hosts.terminal import Terminal

HOSTS = ("claude-code", "codex", "opencode", "pi")
RULES_ONLY = 'detector = "rules"\n'


class Desk:
    """The MCP server `desk`. Its methods give the steps that call its tools."""

    def __init__(self, box, texts):
        self._box = box
        (box.root / "texts.json").write_text(json.dumps(texts))
        server = Path(__file__).with_name("mcp_server.py")
        box.trial.add_mcp_server(box.site, "desk", [sys.executable, "-I", "-S", str(server), str(box.root)])

    def lookup(self):
        return self._box.mcp("desk", "lookup", {})

    def broken(self):
        return self._box.mcp("desk", "broken", {})

    def record(self, text):
        return self._box.mcp("desk", "record", {"text": text})

    @property
    def recorded(self):
        log = self._box.root / "recorded.jsonl"
        return [json.loads(line)["text"] for line in log.read_text().splitlines()] if log.exists() else []


class HostSandbox(Sandbox):
    def __enter__(self):
        self._terminals = []
        return super().__enter__()

    def __exit__(self, *details):
        for terminal in self._terminals:
            terminal.close()
        super().__exit__(*details)

    def terminal(self, *command, **size):
        socket = self.root / f"tmux-{len(self._terminals)}"
        self._terminals.append(Terminal(socket, self.project, self.environment))
        return self._terminals[-1].start(*command, **size)

    def tui(self, *flags, **size):
        """The host's terminal UI, ready for input."""
        terminal = self.terminal(self.host.switches.program, *flags, **size)
        terminal.wait_for(self.trial.ready_text)
        return terminal

    def desk(self, result="Found.", error="Failed.", description="Finds a record.", instructions="A desk."):
        texts = {"result": result, "error": error, "description": description, "instructions": instructions}
        return Desk(self, texts)

    def git(self, *arguments):
        finished = self.execute(["git", *arguments])
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def commit(self, message="Start", name="Tester", email="tester@example.com"):
        """Commits the whole project, and leaves that author as git's user."""
        self.git("config", "user.name", name)
        self.git("config", "user.email", email)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
