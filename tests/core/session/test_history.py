from pii.core.session.history import WrittenCall
from pii.core.session.sessions import Sessions

PASSWORD = "Vq7mottle2"


def test_a_block_keeps_its_bytes_when_its_value_is_learned_later_and_after_a_restart(session):
    early = f"Build {PASSWORD} is green."
    assert session.mask_text(early) == early
    session.mask_text(f"password={PASSWORD}")
    restarted = Sessions()
    assert restarted.session("claude-code", "first").mask_text(early) == early
    assert PASSWORD not in restarted.session("claude-code", "second").mask_text(early)


def test_only_new_text_reaches_the_detectors(sessions, session, monkeypatch):
    session.mask_text("old text")
    scanned, find = [], sessions.detectors.find
    monkeypatch.setattr(
        sessions.detectors,
        "find",
        lambda texts, *rest: scanned.extend(texts) or find(texts, *rest),
    )
    other = sessions.session("codex", "second")
    other.mask_text("old text")
    other.mask_text("new text")
    assert scanned == ["new text"]


def test_a_block_whose_value_was_forgotten_gets_the_same_placeholder_and_restores_again(session):
    masked = session.mask_text("ines@fernpost.de")
    session.stores.vault.forget([masked])
    assert session.mask_text("ines@fernpost.de") == masked
    assert session.show(masked) == "ines@fernpost.de"


def test_a_forked_conversation_sends_back_what_the_model_wrote(sessions, session):
    written = f"Hello {session.mask_text('first_name: Will').split()[-1]}. "
    assert session.take_reply(written) == "Hello Will. "
    assert sessions.session("claude-code", "fork").history.reply_as_written("Hello Will.") == written.strip()


def test_a_call_is_recognised_after_tidying_but_not_when_its_id_is_reused(session):
    name = session.mask_text("last_name: O'Faherty").split()[-1]
    call = WrittenCall("Bash", {"command": f"cd /shop && echo {name}  ", "url": f"/?q={name}"})
    session.take_call(
        "call_1", call, {"command": "cd /shop && echo 'O'\\''Faherty'  ", "url": "/?q=O%27Faherty"}
    )
    tidied = {"command": "echo 'O'\\''Faherty'", "url": "/?q=O%27Faherty", "timeout": 5}
    assert session.history.call_as_written("call_1", tidied) == call
    assert session.history.call_as_written("call_1", {"command": "ls"}) is None


def test_a_call_is_stored_once_and_without_its_values(sessions, session):
    text = "".join(f"line {number}\n" for number in range(10_000))
    written = {"content": f"{session.mask_text('ines@fernpost.de')}\n{text}"}
    session.take_call(
        "call_1", WrittenCall("Write", written), {"content": f"ines@fernpost.de\n{text}"}, by_name=True
    )
    assert (
        session.history.call_as_written("call_1", {"content": f"ines@fernpost.de {text}"}).written == written
    )
    with session.stores.conversations.database.transaction() as connection:
        rows = connection.execute("SELECT sealed, digest FROM items").fetchall()
    stored = b"".join(session.stores.cipher.open(*row) for row in rows)
    assert (stored.count(b"line 9999"), b"fernpost" in stored) == (1, False)
