"""Whether the hosts are protected in a folder, and what the settings there give up."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pii.core.policy import PRIVATE_CATEGORIES
from pii.core.policy.source import InForce
from pii.core.system.launch import pii_command


def status_in(folder: Path, environment: Mapping[str, str]) -> dict[str, Any]:
    """From `pii status` itself, so that the two never disagree. The rest of the page works without it."""
    if not folder.is_dir():
        return {"hosts": {}, "problems": [], "failure": "This folder is gone."}
    status = subprocess.run(pii_command("status", "--json"), cwd=folder, env=environment, capture_output=True)
    if not status.stdout:
        return {"hosts": {}, "problems": [], "failure": status.stderr.decode(errors="replace")}
    return dict(json.loads(status.stdout))


def given_up(in_force: InForce) -> Iterator[tuple[str, str]]:
    """Each setting that weakens pii or this page, and what it costs."""
    policy = in_force.policy
    if readable := [category for category in PRIVATE_CATEGORIES if not policy.masks(category)]:
        setting = (
            f"The preset is `{policy.preset}`" if policy.preset == "secrets" else "Some categories are off"
        )
        yield setting, f"Models read these as they are, and they are not listed here: {', '.join(readable)}."
    if policy.detector == "rules":
        cost = "Names and addresses in free text reach the model, unless a label or a pattern shows them."
        yield '`detector = "rules"`', cost
    if not policy.log:
        yield (
            "`log = false`",
            "Values are masked, but nothing new is recorded for these pages or `pii report`.",
        )
    if policy.vault == "memory":
        cost = "When the service stops, these pages are emptied and earlier placeholders no longer restore."
        yield '`vault = "memory"`', cost
    if in_force.pending:
        yield "A looser policy is waiting", "It is not in force until you run `pii policy trust`."
