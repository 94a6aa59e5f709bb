"""`pii vault`."""

from typing import Annotated

import typer

from pii.cli.confirm import Yes, confirm

app = typer.Typer()
vault = typer.Typer(help="See or erase the stored values.", no_args_is_help=True)
app.add_typer(vault, name="vault")

_SOME = "Erase these values? Their placeholders will not be restored until pii sees the values again."
_ALL = "Erase every stored value? No earlier placeholder will be restored, and open conversations will stop."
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


@vault.command()
def forget(
    names: Annotated[list[str] | None, typer.Argument(help="Placeholders, values or categories.")] = None,
    yes: Yes = False,
) -> None:
    """Erase some values. With no names, erase all that is stored, and the key."""
    from pii.cli.client import ServiceClient
    from pii.core.store.stores import erase_stores

    if not yes:
        confirm(_SOME if names else _ALL)
    if names:
        answer = ServiceClient().ask("text/forget", names=names)
        erased = [f"Erased {answer['count']}."] if answer["count"] else []
        print(*[*erased, *answer["notes"]] or [_NO_MATCH], sep="\n")
    else:
        ServiceClient().stop()
        erase_stores()
        print("Erased everything.")
