"""Whether a command stays on this machine, and if not, where it goes."""

import re

from pii.core.guard.git_calls import LOCAL_SUBCOMMANDS, NETWORK_SUBCOMMANDS
from pii.core.guard.network import databases, remote
from pii.core.guard.network.code_traffic import code_traffic, names_its_hosts
from pii.core.guard.network.services import service_traffic
from pii.core.syntax.shell import http, inline, programs, wrappers
from pii.core.syntax.shell.command import Command, is_dynamic, once_per_command
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.sed import SedScript
from pii.core.syntax.shell.traffic import Traffic
from pii.core.syntax.urls import URL, host_of

SAYS_NO_DATA = """echo printf date pwd seq true false : test [ [[ uname hostname whoami id basename dirname
    realpath readlink uuidgen mktemp nproc arch which type expr sleep cd pushd popd yes wc lsb_release getconf
    tty"""
FILTERS = """cat tac head tail sort uniq cut tr sed awk jq yq gojq grep egrep fgrep zgrep rg ag ack base64
    base32 xxd od hexdump rev paste join comm column fold fmt nl expand iconv tee envsubst gzip gunzip zcat
    bzip2 xz zstd strings md5 md5sum shasum sha1sum sha256sum sha512sum cksum shuf less more bat json.tool
    xargs read readarray mapfile"""
_LOCAL = f"""{SAYS_NO_DATA} {FILTERS} ls tree find fd stat file du df diff cmp cp mv rm rmdir mkdir touch ln
    chmod chown chgrp install truncate split csplit dd shred patch tar zip unzip zipinfo 7z dos2unix unix2dos
    sponge sd ditto export declare typeset local readonly unset set shift let return exit break continue wait
    umask shopt printenv env ps pgrep kill lsof bc dc cal locate getent sqlite3 sqlite duckdb litecli htpasswd
    ssh-keygen keytool age xmllint csvcut csvgrep csvlook csvstat csvsort csvjson xsv qsv mlr pdftotext
    pdfgrep exiftool journalctl pii apply_patch"""
_PROJECT_PROGRAM = re.compile("(?!/(?:usr|s?bin|opt/homebrew)/).*/")
_SOCKET_FILE = re.compile("/dev/(?:tcp|udp)/([^/]+)")


@once_per_command
def traffic_of(command: Command) -> Traffic | None:
    """None for a program that is not known to use the network."""
    files = (*command.input_files, *command.output_files, *command.error_files)
    if hosts := [found[1] for name in files if (found := _SOCKET_FILE.match(name))]:
        return Traffic(tuple(hosts), "writes to a raw socket" if _sends_data(command) else "")
    program = command.program.removesuffix(".sh") if command.program.startswith("kafka") else command.program
    if reader := http.CLIENTS.get(program) or remote.READERS.get(program):
        return reader(command)
    if program in names(databases.CLIENTS):
        return databases.database_traffic(command)
    if code := inline.code_of(command):
        return code_traffic(code)
    is_unknown = program not in names(f"{_LOCAL} git awslocal")
    return service_traffic(command, may_copy=is_unknown) or (
        _git_traffic(command) if program == "git" else None
    )


def _sends_data(command: Command) -> bool:
    """`echo > /dev/tcp/host/port` only tests a port."""
    says_nothing = command.program in ("", "echo", ":") and not command.substituted
    return bool(command.output_files) and not says_nothing


def _git_traffic(command: Command) -> Traffic | None:
    _, subcommand, arguments = programs.git_parts(command)
    if subcommand not in names(NETWORK_SUBCOMMANDS):
        return None
    addresses = [word for word in arguments if URL.match(word) or re.match(r"[^/@]+@[^/:]+:", word)]
    return Traffic(
        tuple(map(host_of, addresses)) or ("the git remote",), sends_words=False, addresses=tuple(addresses)
    )


def stays_local(command: Command) -> bool:
    """The commands inside a wrapper are judged on their own."""
    # A script of the project's own can have any name, but the interpreter of its environment is still one.
    if _PROJECT_PROGRAM.match("".join(command.words[:1])) and not inline.is_interpreter(command):
        return False
    code = inline.code_of(command)
    if traffic := traffic_of(command):
        return not traffic.remote_hosts and not (code and not names_its_hosts(code)) and not _escapes(command)
    if code:
        return code.is_offline
    if (source := wrappers.shell_source(command)) is not None and command.program != "awk":
        return not is_dynamic(source.strip().partition(" ")[0])
    if command.program == "git":
        return programs.git_parts(command)[1] in names(LOCAL_SUBCOMMANDS)
    if wrappers.contained(command):
        given = options(command.arguments, wrappers.DOCKER_VALUED, leading=True)
        moved = given.has("-H --host -c --context") or {"DOCKER_HOST", "DOCKER_CONTEXT"} & set(command.env)
        return "exec" in command.words and not moved
    return command.program in ("", *names(_LOCAL)) and not _escapes(command)


def _escapes(command: Command) -> bool:
    """Whether a local program is told to start another, or to reach out by itself."""
    if command.program == "awk":
        parsed = programs.awk_options(command)
        return parsed.has("-f") or bool(programs.AWK_RUNS_COMMANDS.search(parsed.operand(0)))
    if command.program == "sed":
        return any(SedScript(text).runs_commands for text in programs.sed_scripts(command))
    if command.program == "tar":
        return any(
            re.match(r"--to-command|--checkpoint-action|[^/]+@[^/]+:", word) for word in command.arguments
        )
    reaching = (
        r"(?im)\\!|^\s*\.(?:shell|system)|\bprogram\s+'|\bdblink|'(?:s3|gs)://|read_\w+\(\s*'http|\\[og]\s*\|"
    )
    return any(re.search(reaching, text) for text in programs.sql_texts(command))
