"""`pii model`: the detection models on this machine."""

import typer

app = typer.Typer()
_commands = typer.Typer(no_args_is_help=True)
app.add_typer(_commands, name="model", help="Manage the detection models.")


@_commands.command()
def fetch() -> None:
    """Download and build the models, or mend damaged ones."""
    from pii.cli.client import ServiceClient
    from pii.cli.model_download import fetch_wanted
    from pii.core.system import paths

    fetch_wanted(paths.model_dir())
    client = ServiceClient()
    if (client.running() or {}).get("models_failed"):
        client.warm()
    print(f"The models are ready in {paths.model_dir()}.")
