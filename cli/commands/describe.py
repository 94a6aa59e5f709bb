"""`pii describe`."""

import re
import sys
from typing import Annotated

import typer

from pii.cli import filters
from pii.cli.client import ServiceClient
from pii.core.errors import PiiError
from pii.core.placeholders import NAME, PLACEHOLDER, UNANSWERED, WRITTEN, as_issued

app = typer.Typer()

_IN_A_SANDBOX = "The service is out of reach here, so only the model gets the answer, and no script does."


@app.command()
def describe(
    placeholders: Annotated[
        list[str] | None,
        typer.Argument(help="Quote the words of one name together. Standard input, if left out or `-`."),
    ] = None,
) -> None:
    """Tell what the values behind placeholders are like and how they compare, without showing them."""
    given = placeholders or ([] if sys.stdin.isatty() else ["-"])
    texts = [filters.read_bytes(None).decode(errors="replace") if it == "-" else it for it in given]
    found = [re.findall(f"{NAME.pattern}|{PLACEHOLDER.pattern}", WRITTEN.sub(as_issued, it)) for it in texts]
    if not (found and all(found)):
        raise PiiError(
            "An argument, or the input, holds no placeholder such as PII_EMAIL_k7q2ab9x.",
            "Name the placeholders. A file holds real values, unless it is piped through `pii mask`.",
        )
    names = [name for some in found for name in some]
    try:
        answer = ServiceClient().ask("text/describe", names=names)
    except OSError:
        # A host's sandbox closes the socket. The answer is then put in as this line goes to the model.
        print(f"{_IN_A_SANDBOX}\n{UNANSWERED}{' | '.join(names)}]", file=sys.stderr)
        return
    print(answer["text"])
    raise typer.Exit(0 if answer["all_known"] else 1)
