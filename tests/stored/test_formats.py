"""What users stored with a release must open in every later one. Never rewrite these files: add a folder."""

import json
import shutil
from pathlib import Path

import pytest

from pii.core.store.keys import key_file
from pii.core.system import paths

ORIGINAL_SETTINGS = '{\n  "model": "opus",\n  "env": {"ANTHROPIC_BASE_URL": "https://llm.example.com"}\n}\n'


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda folder: folder.name)
def stored(request, home, configure):
    shutil.copytree(request.param, paths.data_dir(), copy_function=shutil.copyfile)
    key_file().write_text(bytes(range(32)).hex())
    configure((request.param / "config.toml").read_text())
    (home / ".claude").mkdir()
    shutil.copyfile(request.param / "settings.json", home / ".claude/settings.json")
    return request.param


def test_the_vault_config_rules_and_log_open(stored, pii):
    assert "3 entries" in pii("report", "--verify").stdout
    masked = (stored / "masked.json").read_text()
    restored = pii("restore", stdin=masked).stdout
    assert json.loads(restored) == {"email": "ines@fernpost.de", "first_name": "Gül", "plan": "Project Tern"}
    assert pii("mask", stdin=restored).stdout == masked
    assert pii("mask", stdin="help@fernpost.de").stdout == "help@fernpost.de"
    assert "warn git-push" in pii("policy", "show").stdout


def test_the_receipt_undoes_the_installation(stored, pii, home):
    assert pii("uninstall", "--yes").returncode == 0
    assert (home / ".claude/settings.json").read_text() == ORIGINAL_SETTINGS
