"""All that pii can be installed into: the hosts, and git."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from pii.adapters.registry import hosts
from pii.core import paths
from pii.core.errors import PiiError, unknown_name
from pii.core.hosts import on_demand
from pii.core.policy_source import PolicySource
from pii.core.setup import Place, Scope, Setup


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    program: str
    setup: Callable[[], Setup]
    is_host: bool = True

    @property
    def found(self) -> bool:
        return shutil.which(self.program) is not None

    def place(self, scope: Scope, project: Path, direct: bool = False) -> Place:
        setup = self.setup()
        scope = scope if self.is_host else "project"
        folder = setup.folder(scope, project)
        if self.is_host and scope == "project" and project == Path.home().resolve():
            raise PiiError(
                "The home folder is not a project.", "Change to the project, or use `--scope user`."
            )
        root = project if scope == "project" else Path.home()
        return Place(self.name, scope, folder, root, direct and setup.uses_gateway)


_GIT_HOOK = Target("git-hook", "git hook", "git", on_demand("pii.installer.git_hook:GitHookSetup"), False)


def known_targets() -> dict[str, Target]:
    """In the order of installing. A broken config or plugin costs only the hosts that plugins add."""
    try:
        found = hosts(PolicySource().current().policy.plugins if paths.config_file().exists() else ())
    except (PiiError, OSError):
        found = hosts()
    targets = [Target(host.name, host.title, host.switches.program, host.setup) for host in found.values()]
    return {target.name: target for target in [*targets, _GIT_HOOK]}


def named(names: Iterable[str], known: dict[str, Target]) -> list[Target]:
    """`all` stands for every host."""
    wanted = {name.strip() for entry in names for name in entry.split(",")}
    for name in sorted(wanted - {*known, "all"}):
        raise unknown_name("target", name, [*known, "all"])
    return [
        target for target in known.values() if target.name in wanted or target.is_host and "all" in wanted
    ]
