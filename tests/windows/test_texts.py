import json

from pii.installer.verify.planted import new_key
from tests.core.media.drawing import picture_of, saved

LETTER = (
    "Grüße aus 東京 🧾\r\nYesterday Marta Lindqvist called about the invoice.\r\n"
    "Write to ines@fernpost.de\nNo CR here, a lone one\rhere, and the old end of file: \x1a\r\n"
)


def test_round_trips_keep_every_byte_and_the_tagger_and_the_picture_reader_work(user):
    masked = user.pii("mask", stdin=LETTER.encode())
    assert [word for word in (b"Marta", b"Lindqvist", b"fernpost") if word in masked] == []
    assert masked.startswith("Grüße aus 東京 🧾\r\nYesterday PII_PERSON_".encode())
    assert user.pii("restore", stdin=masked) == LETTER.encode()

    wide = user.put("Brief für 山田.txt", LETTER.encode("utf-16"))
    masked = user.pii("mask", wide)
    assert "PII_EMAIL_" in masked.decode("utf-16")
    assert user.pii("restore", stdin=masked) == wide.read_bytes()

    assert b"Zo" not in user.pii("mask", stdin=f"Saved to {user.project}\\a.txt".encode())

    picture = user.put("Bild 山.png", saved(picture_of(["Write to ines@fernpost.de today"])))
    assert b"Write to PII_EMAIL_" in user.pii("mask", picture)


def test_a_scan_names_the_file_and_leaves_out_what_is_ignored(user, configure):
    """This Wine has no git, which lists a folder. So many files are shared among processes."""
    configure()
    key = new_key()
    user.put("Läden/shop/.piiignore", "samples/\r\n")
    user.put("Läden/shop/samples/a.env", f"AWS_KEY={new_key()}\r\n")
    user.put("Läden/shop/src/設定.py", f"# Grüße\r\nAWS_KEY = '{key}'\r\n")
    others = [user.put(f"Läden/shop/{number}.txt", "Hello").name for number in range(200)]
    report = user.pii("scan", "src\\設定.py", "samples\\a.env", *others, code=1).decode()
    assert b"git is not on PATH" in user.start(user.program, "scan", ".").stderr
    assert "src/設定.py:2" in report and "samples" not in report and key not in report and "\r" not in report


def test_a_transcript_is_cleaned_in_place_and_put_back(user):
    key = new_key()
    before = (json.dumps({"text": f"Grüße, use {key}"}, ensure_ascii=False) + "\r\n").encode()
    transcript = user.put(".claude/projects/shop/1f6e.jsonl", before)
    user.pii("clean-history", "--yes")
    assert transcript.read_bytes() == before.replace(key.encode(), b"[REDACTED]".ljust(len(key), b"*"))
    user.pii("clean-history", "--undo", "--yes")
    assert transcript.read_bytes() == before
