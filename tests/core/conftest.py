import hashlib
import re
import subprocess
from functools import cache

import pytest

from pii.adapters.registry import hosts
from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.engine import Guard, built_in_rules
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.restore.text import written_placeholders
from pii.core.spans import Span
from pii.core.system.plugins import plugin_manager

GUARD = Guard(plugin_manager(built_in_rules()), [host.switches for host in hosts().values()])


@cache
def roles_of(name):
    """Those that any host gives a tool of this name. `Write` stands for the edit tools too."""
    names = ("write", "edit") if name == "Write" else (name.lower(),)
    tools = (host.tool(one) for host in hosts().values() for one in host.tools if one.lower() in names)
    return {argument: role for tool in tools for argument, role in tool.roles.items()}


class GuardedProject:
    """The guard, a project folder, and a vault that finds exactly the values that it holds."""

    def __init__(self, folder):
        self.folder = folder
        self.entries = {}

    def hide(self, value, category="person", exact=None):
        tag = hashlib.sha256(ascii(exact or value).encode()).hexdigest()[:8]
        entry = Entry(f"PII_{category.upper()}_{tag}", category, exact or value, value)
        self.entries[entry.placeholder] = entry
        return entry.placeholder

    def lookup(self, placeholder):
        return self.entries.get(placeholder)

    def entries_in(self, text):
        return {name: self.entries[name] for name in written_placeholders(text) & self.entries.keys()}

    def find(self, text):
        return [
            Span(*match.span(), entry.category, "vault")
            for entry in self.entries.values()
            for form in {entry.exact, entry.decoded}
            for match in re.finditer(re.escape(form), text)
        ]

    def call(self, name, kind, subject="", policy=None, /, **arguments):
        call = ToolCall(name, kind, arguments, self.folder, subject, roles_of(name))
        return GUARD.decide(call, self, policy or Policy())

    def shell(self, command, policy=None):
        return self.call("Bash", ToolKind.SHELL, "command", policy, command=command)

    def powershell(self, command, policy=None):
        return self.call("PowerShell", ToolKind.POWERSHELL, "command", policy, command=command)

    def write(self, path, policy=None, **arguments):
        return self.call("Write", ToolKind.WRITE, "file_path", policy, file_path=str(path), **arguments)

    def edit(self, path, old, new):
        return self.write(path, old_string=old, new_string=new)

    def patch(self, text):
        return self.call("apply_patch", ToolKind.PATCH, "command", command=text)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=self.folder, check=True, capture_output=True)


@pytest.fixture
def guarded(home):
    (home / "project").mkdir()
    return GuardedProject(home / "project")
