"""`pii mask`, `pii restore` and `pii detect`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from pii.cli import filters
from pii.cli.client import ServiceClient
from pii.core.errors import PiiError
from pii.core.media.formats import refuse_if_packed
from pii.core.system.encodings import decode_file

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
    filters.mask(file, output)


@app.command()
def restore(file: File = None) -> None:
    """Print a text with the real values in place of its placeholders."""
    filters.restore(file)


@app.command()
def detect(
    file: File = None,
    text: Annotated[str | None, typer.Option(help="Check this text.")] = None,
    jsonl: Annotated[
        Path | None, typer.Option(help='Check each {"id", "text"} line of a file, or of -.')
    ] = None,
) -> None:
    """Print as JSON where the policy would mask. Nothing is stored."""
    if sum(source is not None for source in (file, text, jsonl)) > 1:
        raise PiiError("More than one input was given.", "Pass one of FILE, --text and --jsonl.")
    content = read_text(jsonl or file) if text is None else text
    records = _records(content) if jsonl else [{"text": content}]
    client = ServiceClient()
    for first in range(0, len(records), _LINES_PER_REQUEST):
        batch = records[first : first + _LINES_PER_REQUEST]
        for record, spans in zip(batch, client.detect([record["text"] for record in batch]), strict=True):
            found = [dict(zip(("start", "end", "category", "rule"), span, strict=False)) for span in spans]
            print(json.dumps({**({"id": record.get("id")} if jsonl else {}), "spans": found}))


def read_text(file: Path | None) -> str:
    refuse_if_packed(data := filters.read_bytes(file))
    return decode_file(data).content


def _records(content: str) -> list[dict[str, Any]]:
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
