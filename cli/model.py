"""`pii model`: the detection models on this machine."""

import sys
from pathlib import Path

import typer

app = typer.Typer()
_commands = typer.Typer(no_args_is_help=True)
app.add_typer(_commands, name="model", help="Manage the detection models.")


@_commands.command()
def fetch() -> None:
    """Download and build the models, or mend damaged ones."""
    from pii.cli.client import ServiceClient
    from pii.core import paths

    _fetch_wanted(paths.model_dir())
    client = ServiceClient()
    if (client.running() or {}).get("models_failed"):
        client.warm()
    print(f"The models are ready in {paths.model_dir()}.")


def fetch_with_progress(folder: Path) -> None:
    """For commands that need the models. It prints nothing when they are there."""
    from pii.core.models.fetch import is_ready

    if not is_ready(folder):
        _fetch_wanted(folder)


def _fetch_wanted(folder: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from pii.core.models.fetch import ensure, wanted

    if not (models := wanted(folder)):
        return
    download, kept = sum(m.download_bytes for m in models) / 1e9, sum(m.built_bytes for m in models) / 1e9
    print(
        f"Downloading {' and '.join(model.repository for model in models)}: {download:.1f} GB, "
        f"of which {kept:.1f} GB stays in {folder}. An interrupted download resumes.",
        file=sys.stderr,
    )
    with Progress(console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("Fetching and building", total=1)
        ensure(folder, lambda share: bar.update(task, completed=share))
