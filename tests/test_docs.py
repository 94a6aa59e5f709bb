import re
from dataclasses import fields
from pathlib import Path

import pytest

from docs.make_commands import PAGE, reference
from pii.core.policy import Policy

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "examples").rglob("*.md")]


def test_the_command_reference_is_current():
    assert PAGE.read_text() == reference(), "Run `python docs/make_commands.py`."


def test_the_policy_page_names_every_key():
    page = (ROOT / "docs/policy.md").read_text()
    assert [key.name for key in fields(Policy) if f"`{key.name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
