"""Writes a plan. The receipt goes first, so whatever a crash leaves behind can be undone."""

import contextlib
import glob
import time
from dataclasses import replace
from pathlib import Path

from pii.core.errors import PiiError
from pii.core.system.files import delete, write_atomically
from pii.installer.draft import Draft, read_if_present
from pii.installer.plan import Plan
from pii.installer.receipt import FileRecord, Installation, Receipt, save_receipt

# File systems stamp files with a coarser clock than ours.
_CLOCK_SLACK_SECONDS = 2


def apply(plan: Plan, receipt: Receipt, installation: Installation | None) -> None:
    """`installation` is None for a removal. On an error, every file is as it was."""
    _sweep_after_crash(receipt)
    drafts, changed = [plan.draft(file) for file in plan.order], plan.changed()
    made = [folder for draft in changed for folder in draft.file.resolve().parents if not folder.exists()]
    folders = list(dict.fromkeys([*receipt.folders, *made]))
    installations = {**receipt.installations, **({plan.owner: installation} if installation else {})}
    if changed:
        both = {draft.file: _both(receipt.files.get(draft.file), draft.record) for draft in drafts}
        save_receipt(Receipt(installations, receipt.files | both, folders, time.time()))
        try:
            _write_all(changed)
        except PiiError:
            _remove_empty(made)
            save_receipt(receipt)
            raise
    if not installation:
        installations.pop(plan.owner, None)
    files = receipt.files | {draft.file: draft.record for draft in drafts}
    files = {file: record for file, record in files.items() if record.changes}
    _remove_empty(folders)
    save_receipt(Receipt(installations, files, [folder for folder in folders if folder.exists()]))


def _both(old: FileRecord | None, new: FileRecord) -> FileRecord:
    """Undoes the file whether or not it gets written: a change applies only where it is found."""
    if not old:
        return new
    return replace(
        new,
        changes=tuple(dict.fromkeys(old.changes + new.changes)),
        created=tuple(dict.fromkeys(old.created + new.created)),
        blanks=tuple(dict(new.blanks + old.blanks).items()),
    )


def _write_all(drafts: list[Draft]) -> None:
    for done, draft in enumerate(drafts):
        try:
            if read_if_present(draft.file) != draft.before:
                raise PiiError(f"{draft.file} was changed by another program meanwhile.", "Try again.")
            _write(draft, draft.after)
        except PiiError:
            for written in reversed(drafts[:done]):
                _write(written, written.before)
            raise


def _write(draft: Draft, content: bytes | None) -> None:
    try:
        if content is None:
            delete(draft.file.resolve())
        else:
            write_atomically(draft.file, content, draft.executable)
    except OSError as error:
        cause = f"{draft.file} cannot be written: {error.strerror}."
        raise PiiError(cause, "Make room or make it writable, and try again.") from error


def _remove_empty(folders: list[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()


def _sweep_after_crash(receipt: Receipt) -> None:
    """A write that was killed leaves its temporary file, which is a copy of the user's settings."""
    if receipt.writing_since is None:
        return
    for file in map(Path.resolve, receipt.files):
        for stray in file.parent.glob(f".{glob.escape(file.name)}.{'[a-z0-9_]' * 8}"):
            if -_CLOCK_SLACK_SECONDS < stray.stat().st_mtime - receipt.writing_since < 60:
                stray.unlink()
