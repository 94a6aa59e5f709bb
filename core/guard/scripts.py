"""Lets the rules judge the script files that a call starts. Only what is new since the last commit counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pii.core.guard.file_reader import read_files
from pii.core.guard.release import Release, released_by_script
from pii.core.guard.script_files import ScriptFiles
from pii.core.guard.verdicts import Case, Verdict
from pii.core.syntax.shell.changes import changes_of
from pii.core.syntax.shell.command import Command, Unparsable

Judge = Callable[[Case], list[Verdict]]

_UNREADABLE = Verdict(
    "unparsable",
    "pii cannot read a script that this command starts, so it cannot tell what it would do. "
    "Mend its syntax, or ask the user to agree.",
)


def judge_scripts(case: Case, judge: Judge) -> tuple[list[Verdict], list[Release]]:
    try:
        commands = read_files(case.commands, ScriptFiles(case.call.cwd))
    except Unparsable:
        return [_UNREADABLE], []
    if not commands:
        return [], []
    committed = _committed(case)
    known = set(map(_gist, committed))
    new = [command for command in commands if _gist(command) not in known]
    # A file of code is one command, which any edit makes a new one. So there, the objections are compared.
    earlier = [command for command in committed if command.is_file]
    verdicts = Counter(_verdicts(new, case, judge)) - Counter(_verdicts(earlier, case, judge))
    released = released_by_script(earlier, case.values)
    return list(verdicts), [each for each in released_by_script(new, case.values) if each not in released]


def _committed(case: Case) -> list[Command]:
    try:
        return read_files(case.commands, ScriptFiles(case.call.cwd, as_committed=True))
    except Unparsable:
        return []


def _gist(command: Command) -> tuple[str, ...]:
    return tuple(text for source in (command, *command.feeders()) for text in source.texts)


def _verdicts(commands: Sequence[Command], case: Case, judge: Judge) -> Iterator[Verdict]:
    for name in dict.fromkeys(command.script for command in commands):
        own = [command for command in commands if command.script == name]
        changes = [change for command in own for change in changes_of(command)]
        for verdict in judge(replace(case, commands=own, changes=changes)):
            yield replace(verdict, reason=f"In {name}: {verdict.reason}")
