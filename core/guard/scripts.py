"""Lets the rules judge the script files that a call starts. Only what is new since the last commit counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pii.core.guard.file_reader import read_files
from pii.core.guard.project import Project
from pii.core.guard.release import Release, released_by_script
from pii.core.guard.script_files import ScriptFiles
from pii.core.guard.verdicts import Case, Verdict
from pii.core.syntax.shell.changes import changes_of
from pii.core.syntax.shell.command import Command, Unparsable, all_texts, with_feeders

Judge = Callable[[Case], list[Verdict]]

_UNREADABLE = Verdict(
    "unparsable",
    "pii cannot read a script that this command starts, so it cannot tell what it would do. Mend its syntax.",
)


def judge_scripts(
    case: Case, project: Project, judge: Judge
) -> tuple[list[Verdict], list[Release], dict[Command, list[Command]]]:
    """The objections, the values that the scripts hold and send, and the new commands by what starts them."""
    try:
        started = read_files(case.commands, ScriptFiles(project))
    except Unparsable:
        return [_UNREADABLE], [], {}
    committed: list[Command] = []
    with suppress(Unparsable):
        committed = _all(read_files(case.commands, ScriptFiles(project, True)) if started else {})
    known = set(map(_gist, committed))
    started = {key: [each for each in inner if _gist(each) not in known] for key, inner in started.items()}
    # A file of code is one command, which any edit makes a new one. So there, the objections are compared.
    new, earlier = _all(started), [command for command in committed if command.is_file]
    verdicts = Counter(_verdicts(new, case, judge)) - Counter(_verdicts(earlier, case, judge))
    released = list(released_by_script(earlier, project, case.values))
    releases = [each for each in released_by_script(new, project, case.values) if each not in released]
    return list(verdicts), releases, started


def _all(started: dict[Command, list[Command]]) -> list[Command]:
    return list(dict.fromkeys(command for inner in started.values() for command in inner))


def _gist(command: Command) -> tuple[str, ...]:
    return tuple(all_texts(with_feeders(command)))


def _verdicts(commands: Sequence[Command], case: Case, judge: Judge) -> Iterator[Verdict]:
    for name in dict.fromkeys(command.script for command in commands):
        own = [command for command in commands if command.script == name]
        changes = [change for command in own for change in changes_of(command)]
        for verdict in judge(replace(case, commands=own, changes=changes)):
            yield replace(verdict, reason=f"In {Path(name).name}: {verdict.reason}")
