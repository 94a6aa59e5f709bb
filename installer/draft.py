"""One file in memory: makes edits, notes their inverses, and undoes them."""

import codecs
import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pii.core.errors import PiiError
from pii.core.setup import SIGNATURE, AddItem, AddLine, Edit, Key, OwnFile, RenameTable, SetValue, value_at
from pii.installer.editors.editor import Editor, line_end
from pii.installer.editors.json_editor import JsonEditor, Location
from pii.installer.editors.toml_editor import TomlEditor
from pii.installer.receipt import FileRecord, RecordedEdit

if TYPE_CHECKING:
    from pii.core.store.cipher import Cipher


def read_if_present(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise PiiError(f"{file} cannot be read: {error.strerror}.", "Mend that and try again.") from error


def _digest(value: Any, purpose: bytes = b"digest") -> str:
    canonical = json.dumps(value, sort_keys=True, default=str).encode()
    return hashlib.blake2b(canonical, person=purpose, digest_size=16).hexdigest()


def _cipher(written: Any) -> "Cipher":
    """Keyed by what we wrote: the receipt alone gives nothing away, and undoing needs no other key."""
    from pii.core.store.cipher import Cipher

    return Cipher(_digest(written, b"key").encode())


def _locate(value: Any, marker: str) -> Location | None:
    """The largest list item that is wholly ours. The user may have put hooks of theirs into our group."""
    if isinstance(value, str):
        return () if marker in value else None
    members = (
        value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ())
    )
    for name, member in members:
        inner = _locate(member, marker)
        if inner is not None:
            shared = isinstance(value, list) and len(value) > 1 and not isinstance(member, str)
            return (name, *inner) if inner or shared else ()
    return None


class Draft:
    def __init__(self, file: Path, record: FileRecord | None) -> None:
        self.file = file
        self.before = read_if_present(file)
        self.executable = False
        self._record = record or FileRecord(existed=self.before is not None)
        self.changes = list(self._record.changes)
        self._bom = codecs.BOM_UTF8 if (self.before or b"").startswith(codecs.BOM_UTF8) else b""
        self._text = (self.before or b"").removeprefix(self._bom).decode(errors="surrogateescape")
        self._deleted = False

    @cached_property
    def document(self) -> Editor:
        document = (TomlEditor if self.file.suffix == ".toml" else JsonEditor)(self.file, self._text)
        document.created.update(self._record.created)
        document.blanks.update(self._record.blanks)
        return document

    @property
    def json(self) -> JsonEditor:
        assert isinstance(self.document, JsonEditor), "Lists are edited in JSON only."
        return self.document

    @property
    def after(self) -> bytes | None:
        text = self.document.text if "document" in vars(self) else self._text
        if self._deleted or (not text.strip() and (self.before is None or not self._record.existed)):
            return None
        return self._bom + text.encode(errors="surrogateescape")

    @property
    def record(self) -> FileRecord:
        earlier = self._record
        created, blanks = earlier.created, earlier.blanks
        if "document" in vars(self):
            created, blanks = tuple(sorted(self.document.created)), tuple(self.document.blanks.items())
        return FileRecord(earlier.existed and self.before is not None, tuple(self.changes), created, blanks)

    def apply(self, edit: Edit, owner: str) -> RecordedEdit | None:
        """Returns the change that now stands for the edit; None where the user had it so already."""
        change: RecordedEdit | None
        match edit:
            case SetValue():
                change = self._set_value(edit, owner)
            case AddItem():
                change = self._add_item(edit, owner)
            case AddLine():
                change = self._add_line(edit, owner)
            case OwnFile():
                change = self._own_file(edit, owner)
        if change and change not in self.changes:
            self.changes.append(change)
        return change

    def holds(self, change: RecordedEdit) -> bool:
        """Whether the file still has what we wrote."""
        match change.kind:
            case "value":
                return _digest(value_at(self.document.data, change.key)) == change.digest
            case "item":
                return change.digest in map(_digest, self._items(change.key))
            case "line":
                return change.marker in self._text.splitlines()
            case "file":
                return _digest(self._text) == change.digest

    def undo(self, change: RecordedEdit) -> None:
        self.changes.remove(change)
        if change.kind == "item":
            self._remove_items(change.key, change.marker)
        elif change.kind == "file":
            self._deleted = self.holds(change) or SIGNATURE in self._text or self._deleted
        elif change.kind == "line":
            self._remove_line(change.marker)
        elif change.kind == "value" and self.holds(change):
            self._put(change.key, self._replaced_source(change))
        if "document" in vars(self):
            self.document.tidy()

    def remove_unrecorded(self, edit: Edit) -> None:
        """Takes out what an edit once wrote, where the receipt is lost or the user has changed our entry."""
        match edit:
            case OwnFile():
                self._deleted = self._deleted or self._is_own(edit)
            case AddLine() if SIGNATURE in edit.line:
                self._remove_line(edit.line)
            case AddItem() if self._find_item(edit.key, edit.marker):
                self._remove_items(edit.key, edit.marker)
                self._prune(edit.key)
            case SetValue() if (found := value_at(self.document.data, edit.key)) is not None:
                theirs = edit.without_pii(found)
                if theirs != found:
                    self._put(edit.key, None if theirs is None else self.document.render(theirs))
                    self._prune(edit.key[:-1])

    def rename_table(self, rename: RenameTable) -> None:
        assert isinstance(self.document, TomlEditor), "Tables are renamed in TOML only."
        self.document.rename_table(rename.key, rename.name)

    def original(self, key: Key) -> Any:
        change = self._standing(key)
        if not change:
            return value_at(self.document.data, key)
        source = self._replaced_source(change)
        return None if source is None else self.document.parse(source)

    def _set_value(self, edit: SetValue, owner: str) -> RecordedEdit | None:
        found, standing = value_at(self.document.data, edit.key), self._standing(edit.key)
        if standing and found == edit.value:
            return standing
        theirs = None if found is None else edit.without_pii(found)
        if standing:
            earlier = self._replaced_source(standing)
        elif theirs == edit.value:
            return None
        elif theirs != found:
            earlier = None if theirs is None else self.document.render(theirs)
        else:
            earlier = self.document.source(edit.key) if self.document.has(edit.key) else None
        if not self.document.has(edit.key):
            self.document.insert(edit.key, edit.value)
        elif found != edit.value:
            self.document.replace(edit.key, self.document.render(edit.value))
        sealed = earlier and _cipher(edit.value).seal(earlier.encode(errors="surrogateescape")).hex()
        return RecordedEdit(owner, "value", _digest(edit.value), edit.key, replaced=sealed)

    def _add_item(self, edit: AddItem, owner: str) -> RecordedEdit:
        found = self._find_item(edit.key, edit.marker)
        if not found or len(found) > len(edit.key) + 1:
            self._remove_items(edit.key, edit.marker)
            self.json.append(edit.key, edit.item)
        elif edit.item not in self._items(edit.key):
            self.json.rewrite(found, edit.item)
        return RecordedEdit(owner, "item", _digest(edit.item), edit.key, edit.marker)

    def _add_line(self, edit: AddLine, owner: str) -> RecordedEdit | None:
        change, end = RecordedEdit(owner, "line", "", marker=edit.line), line_end(self._text)
        if self.holds(change):
            return change if change in self.changes or SIGNATURE in edit.line else None
        self._text += edit.line + end if self._text[-1:] in ("", "\n") else end + edit.line
        return change

    def _remove_line(self, line: str) -> None:
        text = re.escape(line)
        self._text = re.sub(rf"(?m)^{text}\r?\n|(\r?\n|\A){text}\Z", "", self._text, count=1)

    def _own_file(self, edit: OwnFile, owner: str) -> RecordedEdit:
        recorded = any(change.kind == "file" and self.holds(change) for change in self.changes)
        if self.before is not None and not (recorded or self._is_own(edit)):
            raise PiiError(f"{self.file} was not written by pii, so it was left alone.", "Move it away.")
        self._text, self._bom, self.executable = edit.text, b"", edit.executable
        return RecordedEdit(owner, "file", _digest(edit.text))

    def _is_own(self, edit: OwnFile) -> bool:
        return SIGNATURE in self._text or self._text == edit.text

    def _standing(self, key: Key) -> RecordedEdit | None:
        values = (change for change in self.changes if change.kind == "value" and change.key == key)
        return next(filter(self.holds, values), None)

    def _replaced_source(self, change: RecordedEdit) -> str | None:
        if not change.replaced:
            return None
        cipher = _cipher(value_at(self.document.data, change.key))
        return cipher.open(bytes.fromhex(change.replaced)).decode(errors="surrogateescape")

    def _put(self, key: Key, source: str | None) -> None:
        if source is None:
            self.document.remove(key)
        else:
            self.document.replace(key, source)

    def _prune(self, key: Key) -> None:
        self.document.created.update(key[: depth + 1] for depth in range(len(key)))
        self.document.tidy()

    def _items(self, key: Key) -> list[Any]:
        found = value_at(self.document.data, key)
        return found if isinstance(found, list) else []

    def _find_item(self, key: Key, marker: str) -> Location | None:
        for index, item in enumerate(self._items(key)):
            inner = _locate(item, marker)
            if inner is not None:
                return (*key, index, *inner)
        return None

    def _remove_items(self, key: Key, marker: str) -> None:
        while found := self._find_item(key, marker):
            self.json.remove(found)
