"""The traffic of cloud, forge, publishing, mail, tunnel and clipboard tools."""

import re

from pii.core.guard.network import URL, host_of
from pii.core.guard.shell.command import Command
from pii.core.guard.shell.options import names, options
from pii.core.guard.shell.traffic import COPIES, TUNNELS, UPLOADS, Traffic
from pii.core.guard.shell.wrappers import DOCKER_VALUED, KUBECTL_VALUED

_PUBLISHES = "publishes files"
_MAILS = "sends mail"
_CLIPS = "puts data on the clipboard"
_ANY = r".*"
_DATA_FILE = r"[ =](?!-(?: |$)|/dev/stdin)"

# For each program, a pattern for its arguments when they give data away. It is matched from any word on.
_EXPOSURES: dict[str, dict[str, str]] = {
    UPLOADS: {
        "aws": r"s3api (put-object|upload-part)( |$)|glacier upload-|(ses|sesv2|sns|sqs) (send|publish).*fileb?://",
        "az": r"storage \S+( \S+)? (upload|upload-batch|sync)|artifacts universal publish|acr build",
        "oci": r"os object (put|bulk-upload)",
        "gh gh-gist": rf"gist (create|new|edit)|release upload|repo create.* --push|(--body-file|--notes-file|--input|--env-file){_DATA_FILE}"
        rf"|(issue|pr|release) .* -F{_DATA_FILE}|api .*(-F|--field)[ =][^ =]+=@(?!-)|(secret|variable) set.* -f ",
        "glab": r"snippet create|release upload|securefile create|api .*(=@|--input)",
        "kubectl": r"create (secret|configmap|cm) .*--from-(env-)?file",
        "hf huggingface-cli": r"upload(-large-folder)?",
        "b2": r"upload[-_]file|file upload",
        "swift": "upload",
        "openstack": "object create",
        "bq": r"load(?!.* gs://)|insert",
        "hdfs hadoop": r"-(put|copyFromLocal|moveFromLocal)",
        "gdrive dbxcli dropbox_uploader dropbox_uploader.sh": r"upload|put",
        "wrangler": r"r2 object put|kv\S* .*put.* --path",
        "doctl supabase": r"storage cp \S+ ss:",
        "kaggle": r"datasets (create|version)|competitions submit",
        "wandb": r"artifact put|sync",
        "dvc": "push",
        "ipfs": "add",
        "asciinema": "upload",
        "slack slack-cli": r"files? upload",
        "croc wormhole magic-wormhole": "send",
        "ffsend": r"upload|u|up",
        "tailscale": "file cp",
        "ansible": r"-m (ansible\.builtin\.)?(copy|synchronize)",
        "git": r"send-email|imap-send",
        "gist gist-paste pastebinit wgetpaste haste hastebin transfer ncftpput megaput mega-put slackcat": _ANY,
        "onionshare onionshare-cli telegram-send telegram-upload": _ANY,
    },
    _PUBLISHES: {
        "npm pnpm yarn bun cargo poetry uv hatch flit pdm deno jsr vsce lerna": r"^(npm )?publish",
        "twine": "upload",
        "gem helm oras crane nuget": r"^push",
        "dotnet": "nuget push",
        "mvn": "deploy",
        "docker docker-compose buildah": r"^((image|compose|manifest) )?push|^(buildx|build) .*--push",
        "netlify firebase": r"^deploy",
        "vercel": r"^deploy|^--prod|^$",
        "surge gh-pages": _ANY,
    },
    TUNNELS: {
        "ngrok": r"^(http|tcp|tls|start|tunnel)",
        "cloudflared": r"tunnel (.* )?(run|--url\S*)|^--url\S*",
        "tailscale": r"(funnel|serve)(?! (status|reset))",
        "bore": "local",
        "chisel": r"client|server",
        "zrok": "share",
        "devtunnel": "host",
        "code": r"^tunnel",
        "gh": r"ports visibility \S+:public",
        "kubectl": r"(port-forward|proxy) .*--address[ =](?!localhost|127\.)\S+",
        "lt localtunnel frpc pagekite pagekite.py tmate upterm tunnelmole tmole loophole sshx ttyd gotty": _ANY,
    },
    _MAILS: dict.fromkeys(
        ["mail mailx s-nail sendmail mutt neomutt msmtp ssmtp swaks sendemail sendEmail mpack"], ".+"
    ),
    _CLIPS: {
        "pbcopy wl-copy clip termux-clipboard-set": _ANY,
        "xclip": r"^(?!(.* )?-o(ut)?( |$)).*",
        "xsel": r"^(?!(.* )?(-\w*[oc]\w*|--output|--clear)( |$)).*",
        "osascript": r"set the clipboard",
    },
}
_PATTERNS = {
    program: [
        (exposure, pattern)
        for exposure, table in _EXPOSURES.items()
        for key, pattern in table.items()
        if program in names(key)
    ]
    for table in _EXPOSURES.values()
    for key in table
    for program in names(key)
}
# These talk to their service whatever the subcommand. The others above are local tools with one that publishes.
_ONLINE = """aws az gcloud gsutil gh glab kubectl oci doctl rclone s3cmd s5cmd azcopy mc b2 bq hf huggingface-cli
    heroku fly flyctl vercel netlify stripe twilio slack sendgrid snowsql snow grpcurl"""
_SENDS_INPUT = "gh glab aws gsutil gcloud rclone mc s3cmd s5cmd az grpcurl"
_HOSTS = {"gh": "github.com", "gist": "github.com", "glab": "gitlab.com"}
_COPY_VERBS = "cp mv sync rsync copy copyto move moveto bisync put mirror pipe rcat scp"
_COPY_VALUED = f"""{KUBECTL_VALUED} {DOCKER_VALUED} --acl --profile --region --endpoint-url --exclude --include --sse
    --storage-class --content-type --cache-control --metadata --expires --grants --zone --project -h -x --transfers
    --filter --bwlimit --log-file --max-age --min-age --checkers --sse-kms-key-id --content-encoding --expected-size"""
_REMOTE_TARGET = re.compile(r"(?!file:)[^/:]*(?:/[^/:]+)?:|:")


def service_traffic(command: Command) -> Traffic | None:
    program = command.program
    if program not in _PATTERNS and program not in names(_ONLINE):
        return None
    endpoints = options(command.arguments, "--endpoint-url --registry").values("--endpoint-url --registry")
    hosts = tuple(map(host_of, endpoints)) or (_HOSTS.get(program, program),)
    if not {"--dry-run", "--dryrun", "--help", "--version"} & set(command.arguments):
        if exposure := _exposure(command):
            return Traffic(
                ("the clipboard",) if exposure == _CLIPS else _registry(command) or hosts, exposure
            )
        if target := _copy_target(command):
            return Traffic(hosts if endpoints or not URL.match(target) else (host_of(target),), COPIES)
    if program not in names(_ONLINE):
        return None
    posts = program in ("gh", "glab") and any(
        re.match("--(body|notes|title|field|raw-field)|-[bfFtm]$", word) for word in command.arguments
    )
    into_pod = program == "kubectl" and command.arguments[:1] == ("exec",)
    return Traffic(hosts, sends_input=program in names(_SENDS_INPUT) or into_pod, sends_words=posts)


def _exposure(command: Command) -> str:
    # Free text, such as a title or a message, could quote a subcommand.
    is_script = command.program == "osascript"
    line = " ".join(word if is_script or not re.search(r"\s", word) else "text" for word in command.arguments)
    if command.program == "git":
        line = options(command.arguments, "-C -c", leading=True).operand(0)
    if command.program == "gh" and re.match("release create", line):
        valued = "-t --title -n --notes -F --notes-file --target -R --repo --notes-start-tag"
        line += " release upload" if len(options(command.arguments, valued).operands) > 3 else ""
    for exposure, pattern in _PATTERNS.get(command.program, ()):
        if re.search(rf"(?<!\S)(?:{pattern})(?:(?<=[ =/@])|(?![\w:-]))", line):
            return exposure
    return ""


def _registry(command: Command) -> tuple[str, ...]:
    image = command.arguments[-1] if command.program == "docker" and command.arguments[0] == "push" else ""
    return (host_of(image),) if re.match(r"[^/]*[.:][^/]*/", image) else ()


def _copy_target(command: Command) -> str:
    """The last operand of a copying subcommand, if that is not a local path."""
    operands = options(command.arguments, _COPY_VALUED.replace(" -f ", " ")).operands
    verb = next((index for index, word in enumerate(operands[:4]) if word in names(_COPY_VERBS)), None)
    if verb is None or command.program not in names(_ONLINE) or not (paths := operands[verb + 1 :]):
        return "b2" if command.program == "rclone" and operands[:1] in (("link",), ("serve",)) else ""
    if command.program == "mc":
        is_alias = re.match(r"[\w-]+/.", paths[-1]) and not command.path(paths[-1].partition("/")[0]).exists()
        return paths[-1] if is_alias else ""
    remote = [path for path in paths[1:] or paths if _REMOTE_TARGET.match(path)]
    only_variable = re.match(r"\$\{\w+\}", paths[-1]) and not _REMOTE_TARGET.match(paths[0])
    return remote[-1] if remote else paths[-1] if only_variable else ""
