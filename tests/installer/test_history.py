import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pii.core.policy import Policy
from pii.core.scan.history.redaction import Redactor
from pii.core.system import paths
from pii.installer.verify.planted import new_key, random_text

KEY = new_key()
PASSWORD = f"Vq7{random_text(9)}"
CLAUDE = ".claude/projects/shop/1f6e.jsonl"
FILES = (
    *(CLAUDE, ".claude/history.jsonl", ".claude/projects/shop/1f6e/tool-results/a.txt"),
    *(".codex/sessions/2027/01/03/rollout-2b.jsonl", ".pi/agent/sessions/shop/3c.jsonl"),
)
STORE = ".local/share/opencode/opencode.db"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def query(machine, statement, *values):
    with closing(sqlite3.connect(machine.home / STORE)) as database, database:
        return database.execute(statement, values).fetchall()


@pytest.fixture
def transcripts(machine):
    for name in FILES:
        machine.put(name, lines({"text": f"Grüße, use {KEY}"}))
    machine.put(STORE, "")
    query(machine, "PRAGMA journal_mode = WAL")
    query(machine, "CREATE TABLE part (id TEXT PRIMARY KEY, session_id TEXT, data TEXT)")
    query(machine, "CREATE TABLE account (token TEXT)")
    query(machine, "INSERT INTO part VALUES ('p', 's', ?)", json.dumps({"output": f"aws = {KEY}"}))
    query(machine, "INSERT INTO account VALUES (?)", new_key())


def holding(machine, value):
    return [
        name
        for name, state in machine.snapshot(with_data=True).items()
        if value.encode() in (state[0] or b"")
    ]


def test_without_a_yes_it_only_counts(machine, transcripts):
    before = machine.snapshot()
    said = machine.run("clean-history")
    assert "Claude Code: 1 secret, standing 3 times in 3 files" in said and "OpenCode: 1 secret" in said
    assert KEY not in said and machine.snapshot() == before


def test_secrets_leave_every_file_and_undo_brings_them_back(machine, transcripts):
    os.utime(machine.home / CLAUDE, (1000, 1000))
    login, rows = query(machine, "SELECT * FROM account"), query(machine, "SELECT * FROM part")
    originals = {name: machine.text(name) for name in FILES}
    machine.run("clean-history --yes")
    assert holding(machine, KEY) == []
    assert machine.read(CLAUDE) == {"text": "Grüße, use [REDACTED]**********"}
    assert (machine.home / CLAUDE).stat().st_mtime == 1000
    assert query(machine, "SELECT * FROM account") == login
    assert machine.run("clean-history --yes").count("0 secrets") == 4

    later = lines({"text": "a later turn"})
    machine.put(CLAUDE, machine.text(CLAUDE) + later)
    machine.run("clean-history --undo --yes")
    assert {name: machine.text(name) for name in FILES} == {**originals, CLAUDE: originals[CLAUDE] + later}
    assert query(machine, "SELECT * FROM part") == rows
    assert "no backup" in machine.run("clean-history --undo --yes", code=2)


def test_a_secret_goes_also_where_it_stands_without_its_label(machine):
    machine.put(CLAUDE, lines({"text": f"try {PASSWORD} again"}))
    nested = json.dumps({"output": f"DB_PASSWORD={PASSWORD}\nPORT=80\n"})
    machine.put(FILES[3], lines({"output": nested}) + '{"text": "cut short, ' + PASSWORD)
    machine.run("clean-history --yes")
    assert holding(machine, PASSWORD) == []
    cleaned = json.loads(json.loads(machine.text(FILES[3]).splitlines()[0])["output"])
    assert cleaned == {"output": "DB_PASSWORD=[REDACTED]**\nPORT=80\n"}


def test_a_value_under_a_telling_key_is_a_secret(machine):
    machine.put(CLAUDE, lines({"input": {"password": PASSWORD}}))
    machine.run("clean-history --yes")
    assert holding(machine, PASSWORD) == []


def test_what_a_host_needs_to_resume_is_never_touched(machine):
    needed = dict.fromkeys(
        ("uuid", "parentUuid", "tool_use_id", "signature", "encrypted_content", "cwd"), KEY
    )
    needed |= {"data": "A" * 2000 + KEY + "A" * 2000, "text": "token=PII_SECRET_k7q2ab9x"}
    machine.put(CLAUDE, lines({**needed, "content": KEY}))
    machine.run("clean-history --yes")
    assert machine.read(CLAUDE) == {**needed, "content": "[REDACTED]**********"}


def test_open_conversations_are_skipped(machine, transcripts):
    machine.put(".claude/sessions/1.json", {"pid": os.getpid(), "sessionId": "1f6e"})
    holder = [sys.executable, "-c", "import sys; file = open(sys.argv[1], 'a'); print(flush=True); input()"]
    with subprocess.Popen(
        [*holder, machine.home / FILES[3]], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as host:
        host.stdout.readline()
        said = machine.run("clean-history --yes")
        host.communicate(b"\n")
    assert said.count("skipped 1 open conversation") == 2
    assert set(holding(machine, KEY)) == {FILES[0], FILES[2], FILES[3]}


def test_nothing_is_replaced_without_a_backup(machine, transcripts):
    machine.put(paths.data_dir() / "key", "damaged")
    before = machine.snapshot()
    assert "key" in machine.run("clean-history --yes", code=2)
    assert machine.snapshot() == before


def test_a_damaged_store_is_named_and_stops_no_other(machine, transcripts):
    machine.put(STORE, "not a database" * 100)
    assert "opencode.db" in machine.run("clean-history --yes", code=2)
    assert holding(machine, KEY) == []


@settings(max_examples=150)
@given(st.text(st.characters(exclude_categories=()), max_size=20), st.booleans())
def test_a_patch_keeps_the_length_and_all_other_text(around, escaped):
    text = f"{around} {KEY} {around}"
    record = bytearray(json.dumps([text], ensure_ascii=escaped).encode(errors="backslashreplace"))
    expected, size = json.loads(record)[0].replace(KEY, "[REDACTED]**********"), len(record)
    for offset, old, new in Redactor(Policy()).patches(bytes(record), []):
        record[offset : offset + len(old)] = new
    assert json.loads(record) == [expected] and len(record) == size
