"""Downloads the models where the user can watch."""

import sys
from pathlib import Path


def fetch_with_progress(folder: Path) -> None:
    """For commands that need the models. It prints nothing when they are there."""
    from pii.core.detect.models.fetch import is_ready

    if not is_ready(folder):
        fetch_wanted(folder)


def fetch_wanted(folder: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from pii.core.detect.models.fetch import ensure, wanted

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
