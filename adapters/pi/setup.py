"""Installs into Pi: one extension."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pii.adapters.pi.transcripts import find_transcripts
from pii.adapters.shared import installing
from pii.core.errors import PiiError
from pii.core.setup import Coverage, Edit, Place, Scope, Settings, Setup, Transcripts

_EXTENSION = "extensions/pii.js"
_COVERAGE = Coverage(
    covers="every request to the model",
    uncovered=("runs with -ne or --agent-dir", "extensions that call a model with their own HTTP client"),
    steps=("Restart any Pi that is running, or type /reload in it.",),
)


def user_folder() -> Path:
    return installing.folder_from("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")


def _extension(place: Place) -> Path:
    return place.folder / _EXTENSION


def _is_trusted(project: Path, settings: Settings) -> bool:
    """The decision saved for the nearest folder counts."""
    saved = settings.read(user_folder() / "trust.json")
    decisions = (saved.get(str(folder)) for folder in (project, *project.parents))
    by_default = settings.read(user_folder() / "settings.json").get("defaultProjectTrust") == "always"
    return next((decision for decision in decisions if isinstance(decision, bool)), by_default)


class PiSetup(Setup):
    tested_version = "1.11.0"

    def folder(self, scope: Scope, project: Path) -> Path:
        return user_folder() if scope == "user" else project / ".pi"

    def reaches(self, project: Path, cwd: Path) -> bool:
        return cwd == project

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        return installing.shim(place, Path(__file__).parent, {_extension(place): "extension.js"})

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        if place.scope == "user":
            return _COVERAGE
        return replace(_COVERAGE, uncovered=(*_COVERAGE.uncovered, "runs started in a subfolder"))

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterator[PiiError]:
        alone = place.scope == "project" and not (user_folder() / _EXTENSION).exists()
        if alone and not _is_trusted(place.project, settings):
            yield PiiError(
                "Pi skips the extensions of a project that it does not trust, in `pi -p` without a word.",
                "Trust the project in Pi, or run `pii install --target pi --scope user`.",
            )
        for file in (place.folder / "settings.json", cwd / ".pi" / "settings.json"):
            entries = None
            # Pi drops the list of a file that it cannot parse.
            with contextlib.suppress(PiiError):
                entries = settings.read(file, comments=False).get("extensions")
            for entry in map(str, entries if isinstance(entries, list) else ()):
                if entry[:1] in ("-", "!") and entry[1:] and _excludes(file, entry[1:], _extension(place)):
                    yield PiiError(
                        f"`extensions` in {file} leaves out pii's extension.", "Remove that entry."
                    )

    def transcripts(self, running_since: float | None) -> Transcripts:
        return find_transcripts(user_folder(), running_since)


def _excludes(file: Path, pattern: str, extension: Path) -> bool:
    return (file.parent / Path(pattern).expanduser()).resolve() == extension.resolve() or extension.match(
        pattern
    )
