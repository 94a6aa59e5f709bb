import pytest

from pii.adapters.claude_code import HOST
from pii.core.session import calls


def write(session, path, content):
    call = HOST.call("Write", {"file_path": str(path), "content": content}, path.parent)
    path.write_text(calls.decide(session, call).arguments["content"])
    return path.read_text()


@pytest.mark.parametrize(
    ("source", "name", "line"),
    [
        ("full_name: Siobhan O'Faherty", "a.lua", "full_name = '{}'\n"),
        ("last_name: O'Faherty", "a.sql", "INSERT INTO users (last_name) VALUES ('{}');\n"),
        ("password: Mv3#wren@Oak/2", "a.env", "DATABASE_URL=postgres://app:{}@db/shop\n"),
    ],
)
def test_an_escaped_value_reads_back_as_written_and_can_be_edited(session, home, source, name, line):
    written = line.format(session.mask_text(source).partition(": ")[2])
    saved = write(session, home / name, written)
    assert source.partition(": ")[2] not in saved
    assert session.mask_text(saved) == written
    edit = {"file_path": str(home / name), "old_string": written, "new_string": ""}
    assert calls.decide(session, HOST.call("Edit", edit, home)).arguments["old_string"] == saved


def test_escapes_that_a_program_prints_or_another_wrote_keep_their_own_placeholder(sessions, session, home):
    name = session.mask_text("last_name: O'Faherty").split()[1]
    saved = write(session, home / "a.sql", f"INSERT INTO users (last_name) VALUES ('{name}');\n")
    assert name not in session.mask_text("Dear O''Faherty")
    assert name not in sessions.session("codex", "other").mask_text(saved)
