"""Finds the commands inside other commands: `sudo`, `bash -c`, `xargs`, `ssh`, inline scripts and so on."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pii.core.syntax.shell import tree
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=|-\Z")
_ANNOUNCES_COMMAND = re.compile(r"--|-[cx]|(?:--)?(?:command|exec|run)")
_NAMES_PACKAGES = re.compile(r"(?:re|un)?install|add|remove|upgrade|search|help")
_MOST_GUESSES = 32


@dataclass(frozen=True, repr=False)
class Nested:
    """Either a command, which is `around` itself, or shell source that runs with its input and output."""

    around: Command
    source: str = ""


def without_prefixes(command: Command) -> Command:
    """Strips the programs that only start another, such as `sudo`, `env` and `uv run`."""
    while words := command.find("starts"):
        count = next((at for at, word in enumerate(words) if not _ASSIGNMENT.match(word)), len(words))
        if count == len(words) or _is_line(words[count:]):
            break
        inner = _inner(command, words[count:], words[:count])
        command = replace(inner, prefix=(*command.prefix, *command.words[: count - len(words)]))
    return command


def _is_line(words: Sequence[str]) -> bool:
    return len(words) == 1 and " " in words[0] and not words[0].startswith("/")


def _inner(command: Command, words: Sequence[str] = (), assignments: Sequence[str] = ()) -> Command:
    settings = (word.partition("=")[::2] for word in (*command.find("sets"), *assignments) if "=" in word)
    env = {**command.env, **dict.fromkeys(command.find("unsets"), ""), **dict(settings)}
    cwd = command.path("".join(command.find("folder")[-1:]))
    inner = replace(command, words=tuple(words), env=env, cwd=cwd)
    if command.has("elsewhere"):
        return replace(inner, prefix=(*command.prefix, command.program), elsewhere=True, output_files=())
    return inner


def shell_source(command: Command) -> str:
    """The script that a shell or a like program is handed, where the call spells it out."""
    return "\n".join(command.find("shell")) or " ".join(command.find("shell_words"))


def nested(command: Command) -> Iterator[Nested]:
    source = shell_source(command)
    is_decoded = any(
        feeder.has("decodes")
        for feeder in (command.feeders() if command.is_cmdlet else (*command.piped, *command.substituted))
    )
    if command.has("unreadable") or (
        is_decoded and source.strip() in ("", UNKNOWN) and command.has("is_shell")
    ):
        raise Unparsable
    if source:
        yield Nested(_as_script(command, source), source)
    elif words := command.find("wraps"):
        yield Nested(_inner(command, words))
    elif code := code_of(command):
        around = replace(command, words=(), stdin=None, output_files=(), is_file=False)
        for line in code.launched():
            yield Nested(around, line) if isinstance(line, str) else Nested(replace(around, words=line))
    else:
        yield from (*_per_item(command), *_per_file(command), *_guessed(command))


def _as_script(command: Command, source: str) -> Command:
    bare = _inner(command)
    if source == command.stdin:
        return replace(bare, stdin=None, piped=())
    if not (numbered := {str(index): word for index, word in enumerate(command.find("parameters"))}):
        return bare
    origin = Command((), command.cwd, numbered)
    return replace(bare, env={**bare.env, **numbered}, substituted=(*command.substituted, origin))


def _guessed(command: Command) -> Iterator[Nested]:
    """Any program can be a wrapper, so a known name among its words is taken for a command."""
    words = command.find("may_start")
    start = len(command.words) - len(words)
    for index, word in enumerate(words[:_MOST_GUESSES]):
        if _NAMES_PACKAGES.fullmatch(word):
            return
        name = word.partition(" ")[0]
        if "@" in name or not Command((name,), command.cwd).is_known:
            continue
        is_announced = _ANNOUNCES_COMMAND.fullmatch(command.words[start + index - 1])
        inner = replace(command, words=tuple(words[index:]))
        if " " in word and is_announced:
            with suppress(Unparsable):
                tree.parse(word)
                yield Nested(_inner(command), word)
        elif " " not in word and (is_announced or inner.arguments and not inner.has("everyday_word")):
            yield Nested(inner)
            if is_announced or inner.has("may_start") or inner.has("starts"):
                return


def _per_item(command: Command) -> Iterator[Nested]:
    if not (words := command.find("per_item")):
        return
    items = (command.stdin or "").split() or _found(command.piped)
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    sources = (*command.substituted, *command.piped)
    files = (*command.input_files, *command.find("reads"))
    fed = replace(command, words=(), stdin=None, piped=(), substituted=sources, input_files=files)
    for filled in _filled(words, "".join(command.find("slot")[:1]) or "{}", items):
        yield Nested(fed, " ".join(filled)) if command.has("is_shell") else Nested(replace(fed, words=filled))


def _per_file(command: Command) -> Iterator[Nested]:
    words, starters = command.arguments, command.find("per_file")
    for start in (index + 1 for index, word in enumerate(words) if word in starters):
        end = next((index for index in range(start, len(words)) if words[index] in (";", "+")), None)
        for filled in _filled(words[start:end], "{}", _found([command])):
            yield Nested(replace(command, words=filled, substituted=(*command.substituted, command)))


def _filled(words: Sequence[str], slot: str, items: Sequence[str]) -> list[tuple[str, ...]]:
    if not any(slot in word for word in words):
        return [(*words, *items)] if words else []
    return [tuple(word.replace(slot, item) for word in words) for item in items]


def _found(commands: Sequence[Command]) -> list[str]:
    return [path for command in commands for path in listed_paths(command)] or [UNKNOWN]


def listed_paths(command: Command) -> list[str]:
    """Patterns for the paths that `find`, `ls` or the like lists."""
    roots, wanted = command.find("searches"), command.find("searched_names") or [UNKNOWN]
    return command.find("lists") + [f"{root.rstrip('/')}/**/{name}" for root in roots for name in wanted]
