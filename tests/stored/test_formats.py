"""What users stored with a release must open in every later one. Never rewrite these files: add a folder
with `record.py`.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from pii.core.policy import Policy
from pii.core.session.note import note_for
from pii.core.session.sessions import Sessions
from pii.core.store.keys import key_file
from pii.core.system import paths
from tests.service.gateway.talk import sent_for

ORIGINAL_SETTINGS = '{\n  "model": "opus",\n  "env": {"ANTHROPIC_BASE_URL": "https://llm.example.com"}\n}\n'


FOLDERS = sorted(Path(__file__).parent.glob("format-*"))
WITH_A_CONVERSATION = [folder for folder in FOLDERS if (folder / "conversation.json").exists()]


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def stored(request, home, configure):
    shutil.copytree(request.param, paths.data_dir(), copy_function=shutil.copyfile)
    key_file().write_text(bytes(range(32)).hex())
    configure((request.param / "config.toml").read_text())
    (home / ".claude").mkdir()
    shutil.copyfile(request.param / "settings.json", home / ".claude/settings.json")
    return request.param


def test_the_vault_config_rules_and_log_open(stored, pii):
    assert re.search(r"[1-9]\d* entries", pii("report", "--verify").stdout)
    masked = (stored / "masked.json").read_text()
    restored = pii("restore", stdin=masked).stdout
    assert json.loads(restored) == {"email": "ines@fernpost.de", "first_name": "Gül", "plan": "Project Tern"}
    assert pii("mask", stdin=restored).stdout == masked
    assert pii("mask", stdin="help@fernpost.de").stdout == "help@fernpost.de"
    assert "warn git-push" in pii("policy", "show").stdout


def test_the_receipt_undoes_the_installation(stored, pii, home):
    assert pii("uninstall", "--yes").returncode == 0
    assert (home / ".claude/settings.json").read_text() == ORIGINAL_SETTINGS


def go_on(sessions, conversation):
    recipient = conversation.get("recipient", "any")
    return sent_for(sessions, conversation["headers"], conversation["body"], recipient)


@pytest.mark.parametrize("stored", WITH_A_CONVERSATION, indirect=True, ids=lambda folder: folder.name)
def test_a_conversation_in_progress_goes_on_with_the_same_bytes_also_without_the_cache(stored):
    conversation = json.loads((stored / "conversation.json").read_text())
    for _ in range(2):
        sessions = Sessions()
        exchange, sent = go_on(sessions, conversation)
        assert sent == conversation["sent"]
        with exchange.session.stores.conversations.database.transaction() as connection:
            rows = connection.execute("SELECT sealed, digest FROM items").fetchall()
        assert not any(b"sunshine" in exchange.session.stores.cipher.open(*row) for row in rows)
        sessions.close()
        paths.cache_file().unlink(missing_ok=True)


@pytest.mark.parametrize("stored", [FOLDERS[0].with_name("format-1-conversation")], indirect=True)
def test_a_conversation_keeps_the_note_that_it_began_with(stored):
    conversation, sessions = json.loads((stored / "conversation.json").read_text()), Sessions()
    for headers in [conversation["headers"], {"x-claude-code-session-id": "new"}] * 2:
        note = note_for(sent_for(sessions, headers, conversation["body"])[0].session.history)
        assert ("pii describe" in note) == (headers != conversation["headers"])
    sessions.close()


def test_the_default_policy_keeps_the_fingerprint_under_which_histories_are_stored():
    assert Policy().fingerprint == "8058738947216854548868a204c3115b79a04f152e1be89e7ddd6b44b5f5e7b5"


@pytest.mark.parametrize("stored", WITH_A_CONVERSATION, indirect=True, ids=lambda folder: folder.name)
def test_a_conversation_does_not_count_as_begun_without_pii_for_a_block_that_is_read_otherwise_now(stored):
    conversation = json.loads((stored / "conversation.json").read_text())
    conversation["body"]["messages"][0]["output_config"] = {"effort": "high"}
    sessions = Sessions()
    exchange, sent = go_on(sessions, conversation)
    assert (sent[1:], exchange.session.take_notice()) == (conversation["sent"][1:], "")
    sessions.close()
