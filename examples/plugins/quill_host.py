"""An adapter for Quill, an imagined chat client whose settings file names its provider's base URL."""

from collections.abc import Iterator
from pathlib import Path

from pii.core.calls import Switches
from pii.core.hookspecs import hookimpl
from pii.core.hosts import Host
from pii.core.setup import Coverage, Edit, Place, Scope, Settings, Setup, SetValue


class QuillSetup(Setup):
    uses_gateway = True

    def folder(self, scope: Scope, project: Path) -> Path:
        return (Path.home() if scope == "user" else project) / ".quill"

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        file, key = place.folder / "settings.json", ("base_url",)
        yield SetValue(file, key, settings.gateway_url(upstream=settings.original(file, key)))

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        return Coverage(
            covers="every request to the model", uncovered=("tool calls keep their placeholders",)
        )


@hookimpl
def pii_hosts() -> list[Host]:
    switches = Switches(program="quill", files=(".quill/settings.json",))
    return [Host(name="quill", title="Quill", switches=switches, tools={}, setup=QuillSetup)]
