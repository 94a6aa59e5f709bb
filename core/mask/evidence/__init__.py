"""Masks a view of a table by its source: the files and queries that the call named, or an earlier header."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pii.core.detect.document import Document, decode
from pii.core.mask.evidence import headers
from pii.core.mask.evidence.files import named_by
from pii.core.mask.evidence.formats import Delimited, Json
from pii.core.mask.evidence.matching import Values
from pii.core.mask.evidence.search import Hit, hits, line_at, pieces_by_line
from pii.core.mask.evidence.streams import Source, sources
from pii.core.mask.evidence.table import Detect, Table, is_nameless, is_plain
from pii.core.mask.strength import code_test, is_strong
from pii.core.spans import Span

SEARCH_SECONDS = 5
_JSON = re.compile(rb'\s*(?:(?://|```).*\s*)*(?:\{|\[\s*[{\["])')
_SETTING = re.compile(r"(?m)^[ \t-]*(?:export )?[\w.-]+ ?(?:=|:\s)|^\s*<")
_LONGEST_CALL, _KEPT_HEADERS = 2**14, 8
_SMALL_CONFIG = 2**15


@dataclass(repr=False)
class Evidence:
    folders: Sequence[Path]
    seen: list[list[str]]
    """The conversation's latest headers, newest first, each with its separator in front."""
    detect: Detect

    def find(self, result: str, call: str) -> list[Span]:
        """`call` is the text of the call's arguments, or empty for a text that is no result.

        A span with the empty category is a value of a column that is surely harmless.
        """
        # A command can stand in a string of a script.
        call = call[:_LONGEST_CALL]
        call = "\n".join(dict.fromkeys((call, decode(call)))).encode(errors="replace").decode()
        named = named_by(call, result if call else "", self.folders)
        queries = headers.in_call("\n".join([call, *named.scripts]))
        shapes = [header for header in self.seen if result.count(header[0]) >= len(header) - 2]
        own = [header for header in headers.in_text(result) if not self.detect(header[0].join(header[1:]))]
        self.seen = [*own, *(header for header in self.seen if header not in own)][:_KEPT_HEADERS]
        if not (named.data or queries or shapes):
            return []
        document, values = Document(result), Values()
        text = document.text
        # What looks like a line's number may be its first cell.
        forms = list(dict.fromkeys((result, text)))
        tables = self._in_files(named.data, "\n".join(forms), call, values)
        plain = {
            it
            for table in tables
            for label, cells in table.columns.items()
            if is_plain(label)
            for it in cells
        }
        if not any(isinstance(label, str) for table in tables for label in table.columns):
            tables += (_fullest(headers.by_query(form, header) for form in forms) for header in queries)
        if not any(table.columns for table in tables):
            tables = [_fullest(headers.by_shape(form, it[0], it[1:]) for it in shapes for form in forms)]
        for table in tables:
            values.add_table(table, table.categories(self.detect))

        is_in_code = code_test(text)

        def counts(span: Span) -> bool:
            value = text[span.start : span.end]
            if not span.category:
                return value in plain and is_nameless(value)
            return not named.has_code or is_strong(value, span.category) or not is_in_code(span.start)

        return list(document.spans_in_original(filter(counts, values.spans(document))))

    def _in_files(self, files: list[Path], text: str, call: str, values: Values) -> list[Table]:
        # By the thread's own clock, so that a busy machine does not cut the search short.
        tables, deadline = [], time.thread_time() + SEARCH_SECONDS
        pieces = pieces_by_line(text) if files else {}
        for source in (source for path in files for source in sources(path, call, deadline)):
            # A host reads an older encoding as UTF-8.
            table, settings = _read(source._replace(encoding="utf_8") if "\ufffd" in text else source, pieces)
            tables += [table] if table.columns else []
            # A result that shows all of it has lost nothing.
            _add_settings("" if settings.strip() in text else settings, values, self.detect)
        return tables


def _fullest(tables: Iterable[Table]) -> Table:
    return max(tables, key=lambda table: table.cells, default=Table())


def _read(source: Source, pieces: dict[str, set[str]]) -> tuple[Table, str]:
    """What the file holds as a table, and the text of what it holds as settings."""
    head, table = source.head.removeprefix(b"\xef\xbb\xbf"), Table()
    text, found = head.decode(source.encoding, "replace"), list(hits(source.chunks, pieces, source.encoding))
    if not found and not source.is_table:
        return table, ""
    reader = Json(head, source.encoding) if _JSON.match(head) else Delimited(text, source.encoding)
    settings = text if len(head) <= _SMALL_CONFIG else ""
    if isinstance(reader, Delimited) and not source.is_table and (reader.fit < 0.7 or _SETTING.match(text)):
        return table, settings or _lines_of(found, source.encoding)
    table.add(reader.head)
    shown = defaultdict(set)
    for hit in found:
        shown[tuple(reader.at(hit.chunk, hit.start))].add(hit.piece)
    for cells, pieces_shown in shown.items():
        table.add(cells, pieces_shown)
    if isinstance(reader, Delimited):
        return table, ""
    # A key that does not repeat is a setting or a translation, and only its surroundings tell which.
    repeating = {label: cells for label, cells in table.columns.items() if len(cells) > 1}
    has_settings, table.columns = len(repeating) < len(table.columns), repeating
    return table, settings if has_settings or not table.is_of_people else ""


def _lines_of(found: list[Hit], encoding: str) -> str:
    lines = (line_at(hit.chunk, hit.start) for hit in found)
    return b"\n".join(dict.fromkeys(lines)).decode(encoding, "replace")


def _add_settings(text: str, values: Values, detect: Detect) -> None:
    """Not a word that the file also uses in the open, as when a database is named like its password."""
    found = [(text[span.start : span.end], span.category) for span in detect(text)] if text else []
    written = [value for value, _ in found]
    for value, category in set(found):
        if is_strong(value, category) or text.count(value) <= written.count(value):
            values.add(value, category)
