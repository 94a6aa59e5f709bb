"""`pii mask`, `pii restore` and `pii detect`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pii.core.encodings import decode_file
from pii.core.errors import PiiError

if TYPE_CHECKING:
    from pii.service.client import ServiceClient

app = typer.Typer()

File = Annotated[Path | None, typer.Argument(help="Standard input, if left out.", show_default=False)]
_LINES_PER_REQUEST = 256


@app.command()
def mask(
    file: File = None,
    output: Annotated[
        Path | None, typer.Option(help="Write here. A picture is written painted over.")
    ] = None,
) -> None:
    """Print a text, a picture's text or a PDF's, with placeholders in place of its values."""
    from pii.cli.streams import read_bytes, write_result
    from pii.core.media.formats import is_media

    data = read_bytes(file)
    client = ready_client()
    if not is_media(data):
        text = decode_file(data)
        masked = client.ask("text/mask", text=text.content, encoding=text.encoding)
        return write_result(text.encoded(masked["text"]), output)

    import base64

    masked = client.ask("text/mask-media", data=base64.b64encode(data).decode())
    is_picture = output and masked["picture"]
    write_result(
        base64.b64decode(masked["picture"]) if is_picture else f"{masked['text']}\n".encode(), output
    )


@app.command()
def restore(file: File = None) -> None:
    """Print a text with the real values in place of its placeholders."""
    from pii.cli.streams import read_bytes, write_result
    from pii.service.client import ServiceClient

    text = decode_file(read_bytes(file))
    restored = ServiceClient().ask("text/restore", text=text.content)
    write_result(text.encoded(restored["text"]), None)
    if unknown := restored["unknown"]:
        print(f"pii: not in the vault, and left as they are: {', '.join(unknown[:10])}", file=sys.stderr)


@app.command()
def detect(
    file: File = None,
    text: Annotated[str | None, typer.Option(help="Check this text.")] = None,
    jsonl: Annotated[
        Path | None, typer.Option(help='Check each {"id", "text"} line of a file, or of -.')
    ] = None,
) -> None:
    """Print as JSON where the policy would mask. Nothing is stored."""
    import json

    from pii.cli.streams import read_bytes

    if sum(source is not None for source in (file, text, jsonl)) > 1:
        raise PiiError("More than one input was given.", "Pass one of FILE, --text and --jsonl.")
    content = decode_file(read_bytes(jsonl or file)).content if text is None else text
    records = _records(content) if jsonl else [{"text": content}]
    client = ready_client()
    for first in range(0, len(records), _LINES_PER_REQUEST):
        batch = records[first : first + _LINES_PER_REQUEST]
        for record, spans in zip(batch, client.detect([record["text"] for record in batch]), strict=True):
            found = [dict(zip(("start", "end", "category", "rule"), span, strict=False)) for span in spans]
            print(json.dumps({**({"id": record.get("id")} if jsonl else {}), "spans": found}))


def ready_client() -> "ServiceClient":
    """Fetches the models here if they are missing, where the user can watch."""
    from pii.cli.model import fetch_with_progress
    from pii.core.policy_source import PolicySource
    from pii.service.client import ServiceClient

    in_force = PolicySource().current(Path.cwd())
    if in_force.pending:
        print("pii: a looser policy is not in force until you run `pii policy trust`.", file=sys.stderr)
    if in_force.policy.detector == "models":
        fetch_with_progress()
    return ServiceClient()


def _records(content: str) -> list[dict[str, Any]]:
    import json

    records = []
    for number, line in enumerate(content.removeprefix("\ufeff").split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise PiiError(
                f"Line {number} is not a JSON object with a `text`.", 'Write {"id": 1, "text": "..."}.'
            )
        records.append(record)
    return records
