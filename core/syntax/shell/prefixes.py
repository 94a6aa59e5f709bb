"""Strips the programs that only start another, such as `sudo`, `env` and `uv run`."""

import re
import shlex
from dataclasses import replace

from pii.core.placeholders import PLACEHOLDER
from pii.core.syntax.shell.command import Command, Unparsable
from pii.core.syntax.shell.options import Options, names, options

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
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def without_prefixes(command: Command) -> Command:
    while (inner := _behind_prefix(command)).words:
        dropped = command.words[: max(len(command.words) - len(inner.words), 0)]
        command = replace(inner, prefix=(*command.prefix, *dropped))
    return command


def _behind_prefix(command: Command) -> Command:
    """It has no words if the command starts no other."""
    program, arguments = command.program, command.arguments
    if program == "python":
        return replace(command, words=_python_module(command))
    if arguments and arguments[0] in names(_RUNNERS.get(program, "")):
        return replace(command, words=options(arguments[1:], _RUNNER_VALUED, leading=True).operands)
    if program not in _PREFIXES or command.words[:2] in (("command", "-v"), ("command", "-V")):
        return replace(command, words=())
    valued, skipped = _PREFIXES[program]
    parsed = options(arguments, valued, leading=True)
    inner = replace(command, words=parsed.operands[skipped:])
    if program == "sudo" and parsed.has("-e --edit"):
        return replace(inner, words=("sudoedit", *inner.words))
    return _with_assignments(_under_env(inner, parsed) if program == "env" else inner)


def _python_module(command: Command) -> tuple[str, ...]:
    """The words of `python -m module …` from the module on."""
    for index, word in enumerate(command.arguments, start=1):
        if module := re.fullmatch(r"-[A-Za-bd-ln-z]*m(.*)", word):
            return (*filter(None, [module[1]]), *command.words[index + 1 :])
        if word == "-c" or not (word.startswith("-") or command.words[index - 1] in ("-W", "-X")):
            break
    return ()


def _under_env(inner: Command, parsed: Options) -> Command:
    line = " ".join(parsed.values("-S --split-string"))
    # env splits that line by rules of its own, for which pii has no quoting.
    if PLACEHOLDER.search(line):
        raise Unparsable
    try:
        words = (*shlex.split(line), *inner.words)
    except ValueError:
        raise Unparsable from None
    env = {**inner.env, **dict.fromkeys(parsed.values("-u --unset"), "")}
    return replace(inner, words=words, env=env, cwd=inner.path("".join(parsed.values("-C --chdir")[-1:])))


def _with_assignments(command: Command) -> Command:
    words, env = list(command.words), dict(command.env)
    while words and (_ASSIGNMENT.match(words[0]) or words[0] == "-"):
        name, _, value = words.pop(0).partition("=")
        env[name] = value
    return replace(command, words=tuple(words), env=env)
