"""`pii vault`."""

import sys
from typing import Annotated

import typer

from pii.cli.confirm import Yes, confirm
from pii.core.errors import PiiError

app = typer.Typer()
vault = typer.Typer(help="See or erase the stored values.", no_args_is_help=True)
app.add_typer(vault, name="vault")

_SOME = (
    "Erase these values, and any always or never rule for them? "
    "Their placeholders will not be restored until pii sees the values again."
)
_ALL = (
    "Erase every stored value, and your always and never rules? "
    "No earlier placeholder will be restored, and open conversations will stop."
)
_RULES_GONE = "Values that an always rule masked are now sent in clear, unless a config file lists them."
_NO_MATCH = "Nothing was erased: no stored placeholder, value or category is spelt exactly like that."


@vault.command()
def stats() -> None:
    """Count the stored values by category."""
    from pii.cli.client import ServiceClient
    from pii.core.store.keys import key_store
    from pii.core.store.vault import KEEP_DAYS

    counts = ServiceClient().ask("text/vault-counts")
    for category, count in {**counts, "total": sum(counts.values())}.items():
        print(f"{count:>9,}  {category}")
    key = {"keyring": "in the OS keyring", "file": "in an owner-only file", None: "in memory"}[key_store()]
    print(f"The key is {key}. A value is erased once pii has run for {KEEP_DAYS} days without using it.")


@vault.command("list")
def list_values(
    search: Annotated[str, typer.Argument(help="Part of a value, category or source.")] = "",
    limit: Annotated[int, typer.Option(min=1, help="The most values to show.")] = 40,
) -> None:
    """Show what was masked and where it came from, newest first. Only in a terminal."""
    from pii.cli.client import ServiceClient
    from pii.core.guard.question import printable

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PiiError("This shows real values, so it needs a terminal.", "Run it yourself, with no pipe.")
    answer = ServiceClient().ask("text/masked", search=search, limit=limit)
    for value, category, source in answer["rows"]:
        print(printable(f"{category:<10} {value:<32} {source}".rstrip()))
    print(
        f"{len(answer['rows']):,} of {answer['total']:,}. Mend a false alarm with `pii policy never VALUE`."
    )


@vault.command()
def forget(
    names: Annotated[list[str] | None, typer.Argument(help="Placeholders, values or categories.")] = None,
    yes: Yes = False,
) -> None:
    """Erase some values. With no names, erase all that is stored, and the key."""
    from pii.cli.client import ServiceClient
    from pii.core.store.stores import erase_stores
    from pii.core.system.paths import rules_file

    if not yes:
        confirm(_SOME if names else _ALL)
    if names:
        answer = ServiceClient().ask("text/forget", names=names)
        erased = [f"Erased {answer['count']}."] if answer["count"] else []
        print(*[*erased, *answer["notes"]] or [_NO_MATCH], sep="\n")
    else:
        ServiceClient().stop()
        had_rules = rules_file().exists() and rules_file().stat().st_size
        erase_stores()
        print("Erased everything.", *[_RULES_GONE] if had_rules else [])
