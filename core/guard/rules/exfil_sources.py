"""Which commands print local data, so that a request which they feed gives it away."""

import re
from collections.abc import Iterable

from pii.core.guard.network.destinations import FILTERS, SAYS_NO_DATA
from pii.core.policy import Policy
from pii.core.policy.allowed_paths import is_allowed
from pii.core.syntax.shell import http, inline, programs
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names, options

_GIT_NAMES = "rev-parse describe branch symbolic-ref merge-base rev-list tag remote"
# These print an address, a version or a random value.
_LOOK_UPS = re.compile(
    r"""(?:minikube|docker-machine|colima)\ (?:ip|service)|docker(?:\ compose|-compose)?\ (?:port|ps)
    |docker\ inspect\ .*(?:IPAddress|HostPort)
    |(?:terraform|tofu|pulumi\ stack)\ output\ .*(?i:ip|url|host|dns|endpoint)
    |kubectl\ (?:.*\ )?get\ (?:svc|services?|ingress|ing|nodes?|pods?|route)\b|aws\ ec2\ describe-instances
    |gcloud\ (?:config\ get|.*\ describe\ .*value\()|dpkg\ --print-architecture|go\ env\ GO(?:OS|ARCH)
    |npm\ (?:view|info|show|pkg\ get)\ |(?:poetry|uv|hatch)\ version|rpm\ -E|sw_vers|dig\ |getent\ hosts
    |openssl\ rand|git\ (?:log|show)\ .*=(?:format:)?%[hH](?!\S)|\S+\ (?:-v|-V|version)\Z|.*\ --version\b""",
    re.VERBOSE,
)
_DESCRIBES_PROJECT = re.compile(
    r"(?i)(?:.*/)?(?:[\w.-]*versions?(?:\.txt)?|\.nvmrc|package\.json|pyproject\.toml|Cargo\.toml|go\.mod|os-release"
    r"|\.?port|[\w.-]*\.(?:port|pid))"
)


def are_fixtures(files: Iterable[str], command: Command, policy: Policy) -> bool:
    return all(is_allowed(command.path(name).resolve(), policy.allow_paths) for name in files)


def reads_data(command: Command, policy: Policy, as_word: bool = False) -> bool:
    """With `as_word`, its output stands in another command's words, where a version is the likely need."""
    program = command.program
    if program in http.CLIENTS:
        # What a server on this machine answers is local data too.
        return not as_word and not http.CLIENTS[program](command).remote_hosts
    if program in ("", "gh", *names(SAYS_NO_DATA)) or _LOOK_UPS.match(" ".join(command.words)):
        return False
    if program == "git":
        return programs.git_parts(command)[1] not in names(_GIT_NAMES)
    files = _files(command)
    if as_word and files and all(map(_DESCRIBES_PROJECT.fullmatch, files)):
        return False
    if program not in names(FILTERS):
        return True
    if files:
        return files != ["-"] and not are_fixtures(files, command, policy)
    if program == "jq" and options(command.arguments).has("-n --null-input"):
        reading = r"^--(raw|slurp)file|\benv\b(?!\.)|\$ENV\b(?!\.)|\binputs?\b"
        return any(re.search(reading, word) for word in command.words)
    return not command.piped and command.stdin is None


def _files(command: Command) -> list[str]:
    program, operands = command.program, options(command.arguments, "-n -c -d -f").operands
    if program == "cat":
        operands = options(command.arguments).operands
    elif code := inline.code_of(command):
        operands = tuple(code.strings)
    elif program in names("jq yq grep sed awk") and not (command.piped or command.stdin):
        operands = options(command.arguments).operands[1:]
    elif program not in names("head tail cut"):
        operands = ()
    return [*command.input_files, *operands]
