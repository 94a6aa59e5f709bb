"""Writes the command reference from the command line itself: python docs/make_commands.py"""

from collections.abc import Iterator
from pathlib import Path

import typer

from pii.cli.app import build_app

PAGE = Path(__file__).with_name("commands.md")
_OPENING = """# Commands

`python docs/make_commands.py` writes this page from `pii --help`.

| Exit code | Meaning |
|---|---|
| 0 | Fine |
| 1 | A finding (`check`, `scan`), placeholders left (`restore`), unprotected (`status`, `doctor`, `verify`) |
| 2 | An error, or a target that failed |
| 64 | Nothing was selected |
"""


def reference() -> str:
    return "\n".join([_OPENING, *_sections(typer.main.get_command(build_app()), "pii", None)])


def _sections(command, name, parent) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=100)
    children = getattr(command, "commands", {})
    if parent is None or not children:
        yield f"## `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in children.items():
        yield from _sections(child, child_name, context)


if __name__ == "__main__":
    PAGE.write_text(reference())
