"""Finds the commands inside other commands: `sudo`, `bash -c`, `xargs`, `ssh`, inline scripts and so on."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pii.core.guard.shell import inline
from pii.core.guard.shell.command import UNKNOWN, Command
from pii.core.guard.shell.options import names, options
from pii.core.guard.shell.powershell import as_bash
from pii.core.guard.shell.syntax import Unparsable
from pii.core.placeholders import PLACEHOLDER

SHELLS = "bash sh zsh dash ksh ash fish"
SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
DOCKER_VALUED = "-H --host -c --context --config -f --file -p --project-name --profile --env-file -l"
KUBECTL_VALUED = "-n --namespace -c --container --context --kubeconfig -f --filename -o --output -l"

# Programs that only start another: their options that take a value, and how many operands come first.
_PREFIXES = {
    **dict.fromkeys(names("command builtin nohup setsid unbuffer busybox noglob chronic coproc"), ("", 0)),
    **dict.fromkeys(("sudo", "doas"), ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0)),
    **dict.fromkeys(("timeout", "gtimeout"), ("-s -k --signal --kill-after", 1)),
    **dict.fromkeys(("npx", "bunx", "pnpx"), ("-p --package", 0)),
    **dict.fromkeys(("proxychains", "proxychains4", "torsocks"), ("-f", 0)),
    "env": ("-u --unset -C --chdir -S --split-string", 0),
    "exec": ("-a", 0),
    "time": ("-f -o --format --output", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "caffeinate": ("-t -w", 0),
    "strace": ("-e -o -p -s", 0),
    "taskset": ("", 1),
    "sshpass": ("-p -f -d", 0),
    "xvfb-run": ("-s -n", 0),
    "cross-env": ("", 0),
    "dotenv": ("-e -f -c", 0),
    "uvx": ("--from --with -p --python", 0),
}
_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi"), "run"),
    **dict.fromkeys(("conda", "mamba", "micromamba", "doppler", "op", "dotenvx", "railway"), "run"),
    **dict.fromkeys(("bundle", "npm", "pnpm", "yarn", "mise", "asdf"), "exec dlx"),
}
_RUNNER_VALUED = "--with --python -p --project --directory --package --extra --group --env-file -n --name"
_CONTAINER_VALUED = """-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name
    --network --net --entrypoint --platform -l --label -h --hostname --add-host -m --memory --cpus --gpus
    --restart --pull --link --index --cap-add --device --shm-size --tmpfs --security-opt --ulimit"""
_XARGS_VALUED = "-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --jobs"
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


@dataclass(frozen=True, repr=False)
class Nested:
    """Either a command, which is `around` itself, or shell source that runs with its input and output."""

    around: Command
    source: str = ""


def without_prefixes(command: Command) -> Command:
    while (inner := _behind_prefix(command)) is not None:
        dropped = command.words[: max(len(command.words) - len(inner.words), 0)]
        command = replace(inner, prefix=(*command.prefix, *dropped))
    return command


def _behind_prefix(command: Command) -> Command | None:
    program, arguments = command.program, command.arguments
    if program == "python" and (module := inline.python_module(command)):
        return replace(command, words=module)
    if arguments and arguments[0] in names(_RUNNERS.get(program, "")):
        words = options(arguments[1:], _RUNNER_VALUED, leading=True).operands
        return replace(command, words=words) if words else None
    if program not in _PREFIXES:
        return None
    valued, skipped = _PREFIXES[program]
    parsed = options(arguments, valued, leading=True)
    if program == "command" and parsed.has("-v -V"):
        return None
    words = [
        *_split(parsed.values("-S --split-string") if program == "env" else []),
        *parsed.operands[skipped:],
    ]
    if program == "env" and any(map(PLACEHOLDER.search, parsed.values("-S --split-string"))):
        raise Unparsable
    env = {**command.env, **dict.fromkeys(parsed.values("-u --unset") if program == "env" else [], "")}
    while words and (_ASSIGNMENT.match(words[0]) or words[0] == "-"):
        name, _, value = words.pop(0).partition("=")
        env[name] = value
    folders = parsed.values("-C --chdir" if program == "env" else "-D --chdir")
    cwd = command.path(folders[-1]) if folders else command.cwd
    if program == "sudo" and parsed.has("-e --edit"):
        words.insert(0, "sudoedit")
    return replace(command, words=tuple(words), env=env, cwd=cwd) if words else None


def _split(texts: Sequence[str]) -> list[str]:
    try:
        return [word for text in texts for word in shlex.split(text)]
    except ValueError:
        raise Unparsable from None


def shell_source(command: Command) -> str | None:
    """The script that a shell or a like program is handed, where the call spells it out."""
    program, arguments = command.program, command.arguments
    if program in names(SHELLS):
        parsed = options(arguments, "-o -O --rcfile --init-file", leading=True)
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
    if program == "eval":
        return " ".join(arguments)
    if program == "trap":
        return options(arguments, leading=True).operand(0)
    if program == "alias":
        return "\n".join(word.partition("=")[2] for word in arguments)
    if program == "tmux" and arguments[:1] and re.match("new|split|run", arguments[0]):
        return " ".join(options(arguments[1:], "-s -n -t -c -x -y -e", leading=True).operands)
    return command.stdin if program in ("at", "batch") else None


def nested(command: Command) -> Iterator[Nested]:
    bare = replace(command, words=())
    decoders = {feeder.program for feeder in (*command.piped, *command.substituted)} & {
        "base64",
        "xxd",
        "rev",
    }
    if decoders and command.program in names(f"{SHELLS} eval") and shell_source(command) in (None, UNKNOWN):
        raise Unparsable
    if command.program in ("pwsh", "powershell"):
        code = next((at for at, word in enumerate(command.words) if word.lower() in ("-c", "-command")), None)
        if code:
            yield Nested(bare, as_bash(" ".join(command.words[code + 1 :])))
    elif (source := shell_source(command)) is not None:
        yield Nested(_as_script(command, source), source)
    elif command.program in ("xargs", "parallel"):
        yield from _per_item(command)
    elif command.program in ("find", "fd"):
        yield from _per_file(command)
    elif command.program == "ssh":
        rest = options(command.arguments, SSH_VALUED, leading=True).operands[1:]
        words = options(rest, SSH_VALUED, leading=True).operands
        there = replace(bare, elsewhere=True, output_files=(), stdin=command.stdin if words else None)
        yield Nested(there, " ".join(words) or command.stdin or "")
    elif words := contained(command):
        yield Nested(replace(command, words=words, elsewhere=True, output_files=()))
    elif command.program == "flock":
        yield Nested(replace(command, words=options(command.arguments, "-w -E", leading=True).operands[1:]))
    elif code := inline.code_of(command):
        for launched in code.launched():
            quiet = replace(bare, stdin=None, output_files=())
            yield (
                Nested(quiet, launched)
                if isinstance(launched, str)
                else Nested(replace(quiet, words=launched))
            )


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
    return options(words[1:], _CONTAINER_VALUED, leading=True).operands[1:]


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
