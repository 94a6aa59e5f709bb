"""The traffic of cloud, forge, publishing, mail, tunnel and clipboard tools."""

import os
import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.traffic import COPIES, UPLOADS, Traffic
from pii.core.syntax.urls import URL, host_of

# These talk to their service whatever the subcommand. Other tools do so only where the table says.
_ONLINE = """aws az gcloud gsutil gh glab kubectl oci doctl rclone s3cmd s5cmd azcopy mc b2 bq hf
    huggingface-cli heroku fly vercel netlify stripe twilio slack sendgrid snowsql snow grpcurl"""
_READS_INPUT = re.compile(r"(?:.*[=@])?-|.*/dev/stdin|@|rcat|pipe|-i|-it|--stdin|secret")
_HOSTS = {"gh": "github.com", "gist": "github.com", "glab": "gitlab.com"}
_HOST_OPTIONS = {
    **{"swaks": "-s --server", "msmtp": "--host", "sendemail": "-s", "sendEmail": "-s"},
    **{"logger": "-n --server", "mosquitto_pub": "-h --host", "vault": "-address"},
}
_ENDS_WITH_ADDRESS = "ab hey oha bombardier skopeo helm"
_ONLY_TRIES = "--dry-run --dry-run=client --dryrun --help --version"
_POSTED_TEXT = re.compile(
    "--(?:body|notes|title|field|raw-field|text|message|payload|data|value|secret-s|item|set-env)"
    r"|-[bdfFtm]$|(?:\w+:)?set$"
)
_ARGUMENTS_READ = 256
_FILE = r"[ =](?!-(?: |$)|/dev/stdin)"
_RELEASE_VALUED = "-t --title -n --notes -F --notes-file --target -R --repo --notes-start-tag"
_COPY_VERBS = "cp mv sync rsync copy copyto move moveto bisync put mirror pipe rcat scp"
_COPY_VALUED = """--namespace --container --context --kubeconfig --config --acl --profile --region
    --endpoint-url --exclude --include --sse --storage-class --content-type --cache-control --metadata
    --expires --grants --zone --project -h -x -o --transfers --filter --bwlimit --log-file --max-age --min-age
    --checkers --sse-kms-key-id --content-encoding --expected-size"""
_STORAGE = re.compile(
    r"(?:s3a?|gs|gcs|oss|cos|obs|b2|r2|sj|az|abfss?|wasbs?|hdfs|dbfs|swift|lakefs|sftp|ssh):/"
)
_REMOTE_PATH = re.compile(r"(?!file:)[^/:]*(?:/[^/:]+)?:")


@cache
def _exposures() -> dict[str, list[tuple[str, str]]]:
    """For each program, how it can give data away, and the pattern of its arguments when it does."""
    by_program = defaultdict(list)
    tables = tomllib.loads((Path(__file__).parent / "data" / "exposures.toml").read_text(encoding="utf-8"))
    for exposure, table in tables.items():
        for listed, patterns in table.items():
            either = "|".join(patterns).replace("<file>", _FILE)
            for program in listed.split():
                by_program[program].append((exposure, rf"(?<!\S)(?:{either})(?:(?<=[ =/@])|(?![\w:-]))"))
    return dict(by_program)


def service_traffic(command: Command, may_copy: bool) -> Traffic | None:
    """With `may_copy`, a program that is not listed here counts too when it copies into a bucket."""
    program, arguments = command.program, command.arguments
    is_online = program in names(_ONLINE)
    if not names(_ONLY_TRIES) & set(arguments):
        if exposure := _exposure(command):
            return Traffic(("the clipboard" if "clipboard" in exposure else _host(command),), exposure)
        if (
            (is_online or may_copy)
            and (target := _copy_target(command))
            and (is_online or _STORAGE.match(target))
        ):
            return Traffic((_host(command, target),), COPIES)
    if not is_online:
        return None
    return Traffic(
        (_host(command),),
        sends_input=any(map(_READS_INPUT.fullmatch, arguments)) and not _applies_manifests(command),
        sends_words=program != "kubectl"
        and "config" not in arguments[:1]
        and any(map(_POSTED_TEXT.match, arguments)),
    )


def _applies_manifests(command: Command) -> bool:
    """What is piped into `kubectl apply -f -` is what a cluster is for, unless a local file is in it."""
    words = (word for feeder in command.piped for word in feeder.words)
    packs_file = any(word.startswith(("--from-file", "--from-env-file")) for word in words)
    return command.program == "kubectl" and "exec" not in command.arguments and not packs_file


def _host(command: Command, target: str = "") -> str:
    naming = f"--endpoint-url --registry --repository-url {_HOST_OPTIONS.get(command.program, '')}"
    endpoints = options(command.arguments, naming).values(naming)
    endpoints += [command.env[name] for name in ("AWS_ENDPOINT_URL",) if name in command.env]
    if command.program in names(_ENDS_WITH_ADDRESS):
        endpoints += URL.findall("".join(command.arguments[-1:]))
    is_image = command.program == "docker" and re.match(r"[^/]*[.:][^/]*/", command.arguments[-1])
    named = [*endpoints, *URL.findall(target), *(command.arguments[-1:] if is_image else ())]
    if command.program == "grpcurl":
        named += [word for word in command.arguments if re.fullmatch(r"[\w.-]+:\d+", word)]
    return host_of(named[0]) if named else _HOSTS.get(command.program, command.program)


def _exposure(command: Command) -> str:
    if command.program not in _exposures():
        return ""
    is_release = command.words[:3] == ("gh", "release", "create")
    if is_release and len(options(command.arguments[2:], _RELEASE_VALUED).operands) > 1:
        return UPLOADS
    # Free text, such as a title or a message, could quote a subcommand.
    keeps_text = command.program == "osascript"
    words = command.arguments[:_ARGUMENTS_READ]
    line = " ".join(word if keeps_text or not re.search(r"\s", word) else "text" for word in words)
    known = _exposures().get(command.program, ())
    return next((exposure for exposure, pattern in known if re.search(pattern, line)), "")


def _copy_target(command: Command) -> str:
    """Where a copying subcommand writes, unless that is a local path."""
    short_options = "-n -c" if command.program == "kubectl" else ""
    operands = options(command.arguments, f"{short_options} {_COPY_VALUED}").operands
    verb = next((index for index, word in enumerate(operands[:4]) if word in names(_COPY_VERBS)), None)
    if verb is None or not (paths := operands[verb + 1 :]):
        return ""
    if command.program == "mc":
        alias, slash, _ = paths[-1].partition("/")
        is_alias = slash and re.fullmatch(r"[\w-]+", alias) and not os.path.exists(command.path(alias))
        return paths[-1] if is_alias else ""
    remote = [path for path in paths[1:] or paths if _REMOTE_PATH.match(path)]
    # With a local source, a target in a variable can only be a remote one.
    if not remote and paths[-1].startswith("${") and not _REMOTE_PATH.match(paths[0]):
        return paths[-1]
    return remote[-1] if remote else ""
