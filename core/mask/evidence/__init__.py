"""Masks a view of a table by its source: the files and queries that the call named, or an earlier header."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pii.core.detect.document import Document, decode
from pii.core.mask.evidence import headers
from pii.core.mask.evidence.files import named_by
from pii.core.mask.evidence.formats import Delimited, Json, spellings
from pii.core.mask.evidence.matching import Values
from pii.core.mask.evidence.search import Hit, hits, pieces_of
from pii.core.mask.evidence.streams import Source, sources
from pii.core.mask.evidence.table import Detect, Table
from pii.core.mask.strength import is_in_code, is_strong
from pii.core.spans import Span

SEARCH_SECONDS = 5
_JSON = re.compile(rb'\s*(?://.*\s*)*(?:\{|\[\s*[{\["])')
_SETTING = re.compile(r"(?m)^[ \t-]*(?:export )?[\w.-]+ ?(?:=|:\s)|^\s*<")
_LONGEST_CALL, _KEPT_HEADERS = 2**14, 8
_SMALL_CONFIG, _CONTEXT = 2**15, 200


@dataclass(repr=False)
class Evidence:
    folders: Sequence[Path]
    seen: list[list[str]]
    """The conversation's latest headers, newest first, each with its separator in front."""
    detect: Detect

    def find(self, result: str, call: str) -> list[Span]:
        """`call` is the text of the call's arguments."""
        # A command can stand in a string of a script.
        call = "\n".join(dict.fromkeys((call := call[:_LONGEST_CALL], decode(call))))
        named = named_by(call, result, self.folders)
        queries = headers.in_call("\n".join([call, *named.scripts]))
        shapes = [header for header in self.seen if result.count(header[0]) >= len(header) - 2]
        own = [header for header in headers.in_text(result) if not self.detect(header[0].join(header[1:]))]
        self.seen = [*own, *(header for header in self.seen if header not in own)][:_KEPT_HEADERS]
        if not (named.data or queries or shapes):
            return []
        document, values = Document(result), Values()
        text = document.text
        # What looks like a line's number may be its first cell.
        forms = dict.fromkeys((text, result))
        tables = self._in_files(named.data, "\n".join(forms), call, values)
        tables = tables or [headers.by_query(each, header) for header in queries for each in forms]
        if not tables:
            shaped = (headers.by_shape(each, header[0], header[1:]) for header in shapes for each in forms)
            tables = [table for table in shaped if table.columns][:1]
        for table in tables:
            values.add_table(table, table.categories(self.detect))
        spans = list(values.spans(document))
        if named.has_code:
            spans = [
                it
                for it in spans
                if is_strong(text[it.start : it.end], it.category) or not is_in_code(text, it.start)
            ]
        return list(document.spans_in_original(spans))

    def _in_files(self, files: list[Path], text: str, call: str, values: Values) -> list[Table]:
        pieces, deadline = pieces_of(text) if files else set(), time.monotonic() + SEARCH_SECONDS
        opened = (source for path in files if pieces for source in sources(path, call, deadline))
        if "\ufffd" in text:  # The host read an older encoding as UTF-8.
            opened = (source._replace(encoding="utf_8") for source in opened)
        return [table for source in opened for table in _read(source, pieces, values, self.detect)]


def _read(source: Source, pieces: set[str], values: Values, detect: Detect) -> Iterator[Table]:
    """Yields a table, or adds the values of a file that is none."""
    head = source.head.removeprefix(b"\xef\xbb\xbf")
    text = head.decode(source.encoding, "replace")
    found = hits(
        source.chunks, {form: piece for piece in pieces for form in spellings(piece, source.encoding)}
    )
    reader = Json(head, source.encoding) if _JSON.match(head) else Delimited(text, source.encoding)
    if isinstance(reader, Delimited) and not source.is_table and (reader.fit < 0.7 or _SETTING.match(text)):
        _add_settings(text if len(head) <= _SMALL_CONFIG else _around(found, source.encoding), values, detect)
        return
    table, has_hits = Table(), False
    table.add(reader.head)
    for hit in found:
        table.add(reader.at(hit.chunk, hit.start), hit.piece)
        has_hits = True
    if has_hits:
        yield table


def _around(found: Iterator[Hit], encoding: str) -> str:
    lines: dict[tuple[int, int], bytes] = {}
    chunks: dict[bytes, int] = {}
    for chunk, start, _ in found:
        first = chunk.rfind(b"\n", max(start - _CONTEXT, 0), start) + 1 or max(start - _CONTEXT, 0)
        lines[chunks.setdefault(chunk, len(chunks)), first] = chunk[first : start + _CONTEXT].partition(
            b"\n"
        )[0]
    return b"\n".join(line for _, line in sorted(lines.items())).decode(encoding, "replace")


def _add_settings(text: str, values: Values, detect: Detect) -> None:
    """Not a word that the file also uses in the open, as when a database is named like its password."""
    found = [(text[span.start : span.end], span.category) for span in detect(text)]
    written = [value for value, _ in found]
    for value, category in set(found):
        if is_strong(value, category) or text.count(value) <= written.count(value):
            values.add(value, category)
