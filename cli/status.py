"""`pii status`. It stands apart from its parser, which takes longer to load than the report takes."""

import json
from pathlib import Path

from pii.cli.client import ServiceClient
from pii.installer import status_report


def show(as_json: bool, verbose: bool = False) -> int:
    """Returns the exit code."""
    report = status_report.gather(ServiceClient().running, Path.cwd())
    if as_json:
        print(json.dumps(status_report.as_data(report), indent=2))
    else:
        print(status_report.as_text(report, verbose))
    return 0 if report.protected else 1
