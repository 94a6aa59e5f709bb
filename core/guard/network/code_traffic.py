"""The traffic of a program in Python, Node, Ruby, Perl or PHP."""

import re

from pii.core.syntax import literals
from pii.core.syntax.shell.dataflow import Span
from pii.core.syntax.shell.inline import Code, is_offline_module
from pii.core.syntax.shell.options import names
from pii.core.syntax.shell.traffic import UPLOADS, Traffic
from pii.core.syntax.urls import URL, host_of

_CLIENT = re.compile(
    r"""\b(?:requests|httpx|aiohttp|axios|got|ky|needle|superagent|https?|urllib3|HTTParty|Faraday|RestClient)
        \.(?:get|post|put|patch|delete|head|request|stream|Session|\w*Client\w*|PoolManager)\b
    |\b(?:urlopen|urlretrieve|fetch|axios|HTTPS?Connection|SMTP(?:_SSL)?|FTP(?:_TLS)?|SSHClient|WebSocket
        |create_connection|createConnection|createTransport|curl_init|fsockopen)\s*\(
    |\bsocket\.socket\b|\b(?:net|tls|websockets)\.connect\b|\bboto3\.\w+\(|\bstorage\.Client\b
    |Net::(?:HTTP|FTP|SMTP)|LWP::|HTTP::Tiny|IO::Socket|TCPSocket|\bURI\.open\b""",
    re.VERBOSE,
)
_HTTP_MODULES = "requests httpx axios node-fetch got undici superagent"
_SOCKET_MODULES = "http https net tls dgram nodemailer ws"
# Libraries whose every use talks to their service.
_SERVICE_MODULES = """huggingface_hub slack_sdk @slack sendgrid @sendgrid resend twilio yagmail dropbox
    gspread paramiko pysftp fabric minio aws-sdk @aws-sdk @google-cloud google.cloud azure.storage @azure
    openai anthropic @anthropic-ai github @octokit notion_client pyairtable telegram discord"""
_SENDING = re.compile(
    r"""(?:\.|->|::)(?:post\w*|put|patch|send\w*|upload\w*|put_?[oO]bject|stor(?:binary|lines)|pipe|Post|Put)\b
    |\b(?:data|body|files|json|content)\s*[=:](?!=)(?!\s*(?:await|json\.load|\w+\.(?:json|get|read)|urllib))
    |\b(?:urlopen|Request)\s*\([^,()]*,\s*(?!headers|timeout|context|method)\S|CURLOPT_POST""",
    re.VERBOSE,
)
_SERVICE_CALL = re.compile(
    r"\.(?:create\w*|append_rows?|update|chat_\w+|files_\w+|insert\w*|\w*Message)\s*\("
)
_REQUEST = re.compile(
    rf"""(?:{_CLIENT.pattern}|{_SERVICE_CALL.pattern}|\b(?:Request|curl_setopt\w*|file_get_contents|get)\b(?<!\.get)
    |(?:\.|->)(?:post\w*|put\w*|patch|send\w*|upload\w*|stor(?:binary|lines)|request)\b
    |\b(?:s|session|client|http|api)\.get\b|\b(?:req|request|sock|socket|conn)\.(?:write|end)\b)(?:\s*\()?""",
    re.VERBOSE,
)
_SIGN_IN = re.compile(
    r"\b(?:headers|auth|cert|verify|cookies|timeout)\s*[=:]\s*(?:\{[^\n]*?\}+|\([^()]*\)|[\w.]+)"
)
_FILE_UPLOAD = re.compile(
    r"\.(?:upload_(?:file|folder|large_folder|from_file|blob)\w*|files_upload\w*|push_to_hub|fput_object)\s*\("
    r"|\bupload_(?:file|folder)\(\s*(?:path_or_fileobj|folder_path)"
)
_BUCKET_WRITE = re.compile(r"""\.(?:to|write|sink)_\w+\(\s*f?["'](?:s3|gcs|gs|az|abfss?|hf)://([^/"']+)""")
_READING = re.compile(
    r"""(?<![\w.])open\s*\((?![^()]*["'][wax])|\b(?:read_(?:text|bytes|csv|json|excel|parquet|sql\w*)|readFile(?:Sync)?
        |file_get_contents|CURLFile|openAsBlob|(?:gzip|io|codecs)\.open
        |createReadStream|open(?=\ \w)|readTextFile\w*|check_output|execSync|stdin|STDIN|fetchall)\b
    |\.open\(\s*(?:\)|["']r)|\b(?:File|IO|CSV)\.(?:read|binread|open|foreach)|\bBun\.file\b
    |\b(?:os\.environ|process\.env)\b(?!\[|\.(?!copy|items))""",
    re.VERBOSE,
)
# These need the text of strings too.
_READING_BY_NAME = re.compile(
    r"""\brequire\(\s*["'][./][^"']*(?<!package)\.json|=>\s*\[\s*["'][^"']*\.\w+["']"""
    r"""|\.(?:execute|query)\(\s*\w?["'`]+\s*(?i:select)\b"""
)
_ENVIRONMENT_AS_DATA = re.compile(
    r"(?:\b(?:data|body|content|json)\s*[=:]|\+|\$\{)\s*(?:os\.environ|os\.getenv|process\.env)\W+"
    r"(?i:\w*(?:secret|passw|private)\w*)"
)
_HOST_NAME = re.compile(
    r"(?i)(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|app|co|cloud|test|example)|localhost|[\d.]{7,15}"
)


def code_traffic(code: Code) -> Traffic | None:
    if code.imports("pyperclip clipboardy") and re.search(r"\.(?:copy|write)", code.skeleton):
        return Traffic(("the clipboard",), "puts data on the clipboard")
    if buckets := _BUCKET_WRITE.findall(code.text):
        return Traffic(tuple(buckets), UPLOADS)
    if not _uses_network(code):
        return None
    sends = _sends(code)
    # A script that only downloads may read files too, so the data must have a way into the request.
    uploads = (sends or _builds_url(code)) and _reads_data(code, anywhere=sends and not code.is_file)
    uploads = uploads or _uploads_by_name(code)
    texts = [*sent_strings(code), *code.arguments]
    urls, hosts = _addresses(texts)
    urls, hosts = (urls, hosts) if hosts else _addresses(code.strings)
    return Traffic(
        tuple(hosts) or ("a host that the script picks",),
        exposure=UPLOADS if uploads else "",
        sends_words=sends,
        writes=sends,
        payload=tuple(urls),
    )


def sent_strings(code: Code) -> list[str]:
    """The strings that can end up in a request. In a few lines of inline code, that is all of them."""
    return code.strings_in(code.flow.feeding(_requests(code))) if code.is_file else code.strings


def names_its_hosts(code: Code) -> bool:
    """Whether its addresses are all in the text, and no other library could send anything."""
    fetching = names(f"{_HTTP_MODULES} {_SOCKET_MODULES} urllib socket aiohttp")
    others = [name for name in code.modules if name.partition(".")[0] not in fetching]
    return all(map(is_offline_module, others)) and not re.search(
        r"environ|process\.env|getenv", code.skeleton
    )


def _addresses(texts: list[str]) -> tuple[list[str], list[str]]:
    urls = [url for text in texts for url in URL.findall(text)[:1] if text.startswith(url)]
    return urls, [*map(host_of, urls), *filter(_HOST_NAME.fullmatch, texts)]


def _uses_network(code: Code) -> bool:
    if _CLIENT.search(code.skeleton) or re.search(
        r"""\b__import__\(["'](?:requests|httpx|urllib|socket)""", code.text
    ):
        return True
    if code.language is literals.JAVASCRIPT and code.imports(_SOCKET_MODULES) and not code.is_application:
        return True
    if "file_get_contents" in code.skeleton and any("://" in text for text in code.strings):
        return True
    return code.imports(f"{_HTTP_MODULES} {_SERVICE_MODULES}")


def _sends(code: Code) -> bool:
    methods = {text.upper() for text in code.strings} & {"POST", "PUT", "PATCH", "DELETE"}
    by_library = code.imports(_SERVICE_MODULES) and _SERVICE_CALL.search(code.skeleton)
    by_stream = code.imports(_SOCKET_MODULES) and re.search(
        r"(?<!stdout)\.(?:write|end)\((?!\))", code.skeleton
    )
    return bool(methods or by_library or by_stream or _SENDING.search(code.skeleton))


def _builds_url(code: Code) -> bool:
    """Whether something is put into an address."""
    return "params" in code.skeleton or any(
        re.search(r"://.*(?:\{|%s|[?&=/]\Z)", text) for text in code.strings
    )


def _uploads_by_name(code: Code) -> bool:
    over_ssh = code.imports("paramiko pysftp fabric scp") and ".put(" in code.skeleton
    return bool(over_ssh or _FILE_UPLOAD.search(code.skeleton))


def _reads_data(code: Code, anywhere: bool) -> bool:
    spans = {(0, len(code.text))} if anywhere else code.flow.feeding(_requests(code))
    return any(
        _READING.search(code.skeleton, *span)
        or _READING_BY_NAME.search(code.text, *span)
        or _ENVIRONMENT_AS_DATA.search(code.text, *span)
        for span in spans
    )


def _requests(code: Code) -> list[Span]:
    """The arguments of the calls that reach the network, without those that sign in."""
    spans = [code.flow.line_to(found.start()) for found in re.finditer(r"\.pipe\(", code.skeleton)]
    for call in _REQUEST.finditer(code.skeleton):
        start, end = code.flow.rest(call.end())
        if start == 0:
            return [(start, end)]
        for sign_in in _SIGN_IN.finditer(code.skeleton, start, end):
            spans.append((start, sign_in.start()))
            start = sign_in.end()
        spans.append((start, end))
    return spans
