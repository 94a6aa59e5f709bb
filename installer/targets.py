"""All that pii can be installed into: the hosts, and git."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from pii.adapters.registry import hosts
from pii.core.errors import PiiError, unknown_name
from pii.core.hosts import Host, on_demand
from pii.core.policy.accepted import accepted_table
from pii.core.policy.file import read_table
from pii.core.setup import Place, Scope, Setup
from pii.core.system import paths
from pii.core.system.processes import find_program


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    program: str
    setup: Callable[[], Setup]
    is_host: bool = True

    @property
    def found(self) -> bool:
        return find_program(self.program) is not None

    def place(self, scope: Scope, project: Path, direct: bool = False) -> Place:
        setup = self.setup()
        scope = scope if self.is_host else "project"
        folder = setup.folder(scope, project)
        if self.is_host and scope == "project" and project == Path.home().resolve():
            raise PiiError(
                "The home folder is not a project.", "Change to the project, or use `--scope user`."
            )
        root = project if scope == "project" else folder
        return Place(self.name, scope, folder, root, direct and setup.uses_gateway)


_GIT_HOOK = Target("git-hook", "git hook", "git", on_demand("pii.installer.git_hook:GitHookSetup"), False)


def known_hosts() -> list[Host]:
    """A broken config or plugin costs only the hosts that plugins add."""
    try:
        return list(hosts(accepted_plugins()).values())
    except Exception:  # Uninstall and the doctor must outlast any plugin. The doctor reports it.
        return list(hosts().values())


def known_targets() -> dict[str, Target]:
    """In the order of installing."""
    targets = [Target(host.name, host.title, host.switches.program, host.setup) for host in known_hosts()]
    return {target.name: target for target in [*targets, _GIT_HOOK]}


def accepted_plugins() -> list[str]:
    """Not through `PolicySource`, which records a first config as accepted: a dry run must write nothing."""
    listed = read_table(paths.config_file()).get("plugins", [])
    accepted = accepted_table(paths.config_file()) if listed else None
    return [name for name in listed if accepted is None or name in accepted.get("plugins", [])]


def named(names: Iterable[str], known: dict[str, Target]) -> list[Target]:
    """`all` stands for every host."""
    wanted = {name.strip() for entry in names for name in entry.split(",")}
    for name in sorted(wanted - {*known, "all"}):
        raise unknown_name("target", name, [*known, "all"])
    return [
        target for target in known.values() if target.name in wanted or target.is_host and "all" in wanted
    ]
