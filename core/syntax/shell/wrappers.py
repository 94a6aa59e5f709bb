"""Finds the commands inside other commands: `bash -c`, `xargs`, `ssh`, inline scripts and so on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from pii.core.syntax.shell import inline
from pii.core.syntax.shell.command import UNKNOWN, Command, Unparsable
from pii.core.syntax.shell.options import Options, names, options
from pii.core.syntax.shell.powershell import as_bash

SHELLS = "bash sh zsh dash ksh ash fish"
_SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
DOCKER_VALUED = "-H --host -c --context --config -f --file -p --project-name --profile --env-file -l"

_CONTAINER_VALUED = """-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name
    --network --net --entrypoint --platform -l --label -h --hostname --add-host -m --memory --cpus --gpus
    --restart --pull --link --index --cap-add --device --shm-size --tmpfs --security-opt --ulimit"""
_XARGS_VALUED = "-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --jobs"
_DECODERS = "base64 xxd rev"


@dataclass(frozen=True, repr=False)
class Nested:
    """Either a command, which is `around` itself, or shell source that runs with its input and output."""

    around: Command
    source: str = ""


def shell_source(command: Command) -> str | None:
    """The script that a shell or a like program is handed, where the call spells it out."""
    program, arguments = command.program, command.arguments
    if program in names(SHELLS):
        parsed = _shell_options(command)
        if parsed.has("-c"):
            return parsed.operand(0)
        return command.stdin if parsed.has("-s") or parsed.operand(0) in ("", "-") else None
    if program in ("su", "runuser", "script", "flock", "nix-shell"):
        return next(iter(options(arguments, "-c --command --run").values("-c --command --run")), None)
    if program == "watch":
        return " ".join(options(arguments, "-n --interval", leading=True).operands)
    if program == "git" and arguments[:2] == ("submodule", "foreach"):
        return " ".join(options(arguments[2:], leading=True).operands)
    if program == "git" and arguments[:1] == ("rebase",):
        return "\n".join(options(arguments, "-x --exec").values("-x --exec")) or None
    if program == "awk":
        return "\n".join(re.findall(r'\bsystem\(\s*"([^"\\]*)"\s*\)', " ".join(arguments))) or None
    if program == "eval":
        return " ".join(arguments)
    if program == "trap":
        return options(arguments, leading=True).operand(0)
    if program == "alias":
        return "\n".join(word.partition("=")[2] for word in arguments)
    if program == "tmux" and arguments[:1] and re.match("new|split|run", arguments[0]):
        return " ".join(options(arguments[1:], "-s -n -t -c -x -y -e", leading=True).operands)
    return command.stdin if program in ("at", "batch") else None


def script_operands(shell: Command) -> tuple[str, ...] | None:
    """A script file and its arguments; none if the script is the input. None if no file runs."""
    parsed = _shell_options(shell)
    if parsed.has("-c -n --version --help"):
        return None
    return ("-", *parsed.operands) if parsed.has("-s") else parsed.operands


def _shell_options(shell: Command) -> Options:
    return options(shell.arguments, "-o -O --rcfile --init-file", leading=True)


def nested(command: Command) -> Iterator[Nested]:
    program = command.program
    if _runs_decoded_text(command):
        raise Unparsable
    if (source := shell_source(command)) is not None:
        yield Nested(_as_script(command, source), source)
    elif program in ("pwsh", "powershell"):
        code = dropwhile(lambda word: word.lower() not in ("-c", "-command"), command.arguments)
        yield Nested(replace(command, words=()), as_bash(" ".join(list(code)[1:])))
    elif program in ("xargs", "parallel"):
        yield from _per_item(command)
    elif program in ("find", "fd"):
        yield from _per_file(command)
    elif program == "ssh":
        line = " ".join(ssh_parts(command)[2])
        stdin = command.stdin if line else None
        there = replace(command, words=(), elsewhere=True, output_files=(), stdin=stdin)
        yield Nested(there, line or command.stdin or "")
    elif words := contained(command):
        prefix = (*command.prefix, command.program)
        yield Nested(replace(command, words=words, prefix=prefix, elsewhere=True, output_files=()))
    elif program == "flock":
        yield Nested(replace(command, words=options(command.arguments, "-w -E", leading=True).operands[1:]))
    else:
        yield from _from_inline_code(command)


def _runs_decoded_text(command: Command) -> bool:
    is_decoded = any(feeder.program in names(_DECODERS) for feeder in (*command.piped, *command.substituted))
    is_shell = command.program in names(f"{SHELLS} eval")
    return is_decoded and is_shell and shell_source(command) in (None, UNKNOWN)


def ssh_parts(command: Command) -> tuple[Options, str, tuple[str, ...]]:
    """Its options, which may also follow the address; the address; and the remote command."""
    first = options(command.arguments, _SSH_VALUED, leading=True)
    later = options(first.operands[1:], _SSH_VALUED, leading=True)
    return Options((*first.given, *later.given), ()), first.operand(0), later.operands


def _from_inline_code(command: Command) -> Iterator[Nested]:
    code = inline.code_of(command)
    for launched in code.launched() if code else ():
        around = replace(command, words=(), stdin=None, output_files=(), is_file=False)
        if isinstance(launched, str):
            yield Nested(around, launched)
        else:
            yield Nested(replace(around, words=launched))


def _as_script(command: Command, source: str) -> Command:
    bare = replace(command, words=())
    if source is command.stdin:
        return replace(bare, stdin=None, piped=())
    if command.program not in names(SHELLS):
        return bare
    parameters = command.words[command.words.index(source) + 1 :] if source in command.words else ()
    numbered = {str(index): word for index, word in enumerate(parameters)}
    origin = (Command((), command.cwd, numbered),) if numbered else ()
    return replace(bare, env={**command.env, **numbered}, substituted=(*command.substituted, *origin))


def contained(command: Command) -> tuple[str, ...]:
    """The command that `docker exec`, `kubectl exec` and their like run."""
    if command.program == "kubectl" and "--" in command.words:
        return command.words[command.words.index("--") + 1 :]
    if command.program not in ("docker", "docker-compose"):
        return ()
    words = options(command.arguments, DOCKER_VALUED, leading=True).operands
    if words[:1] in (("compose",), ("container",)):
        words = options(words[1:], DOCKER_VALUED, leading=True).operands
    if words[:1] not in (("exec",), ("run",)):
        return ()
    image, *inner = options(words[1:], _CONTAINER_VALUED, leading=True).operands or ("",)
    # The image of a single tool starts that tool.
    tool = re.fullmatch(r"(?:.*/)?(curl|aws|rclone|mc|ngrok|cloudflared|httpie)(?:-cli)?(?::.*)?", image)
    return (tool[1], *inner) if tool and words[0] == "run" and inner[:1] != [tool[1]] else tuple(inner)


def _per_item(command: Command) -> Iterator[Nested]:
    parsed = options(command.arguments, _XARGS_VALUED, leading=True)
    words, items = list(parsed.operands), (command.stdin or "").split() or _found(command.piped)
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    slot = next(iter(parsed.values("-I -J")), "{}") or "{}"
    fed = replace(
        command,
        stdin=None,
        piped=(),
        substituted=(*command.substituted, *command.piped),
        input_files=(*command.input_files, *parsed.values("-a --arg-file")),
    )
    for filled in _filled(words, slot, items):
        if command.program == "parallel":
            yield Nested(replace(fed, words=()), " ".join(filled))
        else:
            yield Nested(replace(fed, words=filled))


def _per_file(command: Command) -> Iterator[Nested]:
    words = list(command.arguments)
    for start, word in enumerate(words, start=1):
        if word in names("-exec -execdir -ok -okdir" if command.program == "find" else "-x -X --exec"):
            end = next((index for index in range(start, len(words)) if words[index] in (";", "+")), None)
            for filled in _filled(words[start:end], "{}", _found([command])):
                yield Nested(replace(command, words=filled, substituted=(*command.substituted, command)))


def _filled(words: Sequence[str], slot: str, items: Sequence[str]) -> list[tuple[str, ...]]:
    if not any(slot in word for word in words):
        return [(*words, *items)] if words else []
    return [tuple(word.replace(slot, item) for word in words) for item in items]


def _found(commands: Sequence[Command]) -> list[str]:
    """Patterns for the paths that `find` or `ls` lists."""
    patterns: list[str] = []
    for command in commands:
        if command.program == "ls":
            patterns += options(command.arguments).operands
        elif command.program == "find":
            patterns += found_paths(command)
    return patterns or [UNKNOWN]


def found_paths(find: Command) -> list[str]:
    words = [word for word in find.arguments if word not in ("-H", "-L", "-P")]
    end = next((index for index, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    tests = zip(["", *words], words, words[1:], strict=False)
    wanted = [
        name for before, test, name in tests if test in ("-name", "-iname") and before not in ("!", "-not")
    ]
    return [f"{root.rstrip('/')}/**/{name}" for root in words[:end] or ["."] for name in wanted or [UNKNOWN]]
