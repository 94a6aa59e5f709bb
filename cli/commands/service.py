"""`pii service` and `pii hook`."""

import os
from typing import Annotated

import typer

from pii.core.errors import PiiError

app = typer.Typer()
service = typer.Typer(help="Start, stop or find the background service.", no_args_is_help=True)
app.add_typer(service, name="service")


@service.command()
def start() -> None:
    """Start the service, unless it is running. Commands and hosts do this by themselves."""
    from pii.cli.client import ServiceClient

    state = ServiceClient().start()
    print(f"The service is running (pid {state['pid']}).")
    if state["gateway_error"]:
        typer.echo(f"pii: {state['gateway_error']}", err=True)


@service.command()
def stop() -> None:
    """Stop the service. The next command or prompt starts it again."""
    from pii.cli.client import ServiceClient

    print("The service has stopped." if ServiceClient().stop() else "The service was not running.")


@service.command()
def run() -> None:
    """Run the service in the foreground."""
    from pii.service.main import run_service

    run_service(revive=False)
    raise PiiError("The service is running already.", "`pii service stop` ends it.")


@service.command()
def url(
    upstream: Annotated[
        str | None,
        typer.Option(
            help="The provider's base URL, if it is not Anthropic's or OpenAI's own.",
            envvar=["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"],
        ),
    ] = None,
) -> None:
    """Print a base URL that masks for any Anthropic or OpenAI client. It follows this shell's proxy."""
    from pii.adapters.shared.installing import upstream_behind
    from pii.cli.client import ServiceClient
    from pii.core.store.routes import ANY_CLIENT, ensure_routes
    from pii.installer.gateway_address import proxy_warning

    if failure := ServiceClient().start()["gateway_error"]:
        raise PiiError(failure, "")
    upstream = upstream_behind(upstream)
    if upstream and not upstream.startswith(("http://", "https://")):
        raise PiiError("The upstream is not a URL.", "Start it with https:// or http://.")
    if warning := proxy_warning():
        typer.echo(f"pii: {warning}", err=True)
    address = ensure_routes(ANY_CLIENT, upstream).url(ANY_CLIENT, upstream)
    ServiceClient().ask("network/remember", route=address.rpartition("/")[2], variables=dict(os.environ))
    print(address)


@app.command()
def hook(host: str, event: str) -> None:
    """Answer one hook event of a host, given as JSON on standard input."""
    from pii.cli.hook_client import run
    from pii.core.system.paths import socket_file

    raise typer.Exit(run(host, event, str(socket_file())))
