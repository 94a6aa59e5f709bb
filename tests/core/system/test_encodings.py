import pytest
from hypothesis import given, strategies

from pii.core.errors import PiiError
from pii.core.system import text_files
from pii.core.system.encodings import as_saved, decode_file

LINE = "Grüße an ines@fernpost.test, und schöne Feiertage für die ganze Familie.\r\n"
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@given(strategies.sampled_from(["utf-8", *WIDE]), strategies.booleans(), strategies.integers(0, 3))
def test_text_is_readable_and_comes_back_byte_for_byte_also_when_cut(encoding, marked, cut):
    whole = ("\ufeff" * marked + LINE).encode(encoding)
    data = whole[: len(whole) - cut]
    text = decode_file(data)
    assert "Grüße an ines@fernpost.test" in text.content and text.encoded(text.content) == data


def test_an_older_encoding_keeps_its_bytes_and_refuses_what_it_cannot_hold():
    text = decode_file(LINE.encode("cp1252"))
    assert "ines@fernpost.test" in text.content and text.encoded(text.content) == LINE.encode("cp1252")
    assert as_saved(text.content, text.encoding).encode(errors="surrogateescape") == LINE.encode("cp1252")
    with pytest.raises(PiiError, match="does not fit"):
        text.encoded("🧾")


def test_a_damaged_wide_file_is_refused():
    with pytest.raises(PiiError, match="damaged"):
        decode_file("\ufeffa".encode("utf-32-le") + b"\xff" * 4)


def test_only_text_files_are_read_and_only_up_to_the_limit(home, monkeypatch):
    (home / "wide").write_text(LINE, "utf-16", newline="")
    (home / "binary").write_bytes(bytes(range(32)) * 9)
    assert [text_files.text_at(home / name) for name in ("wide", "binary", "missing")] == [LINE, "", ""]
    monkeypatch.setattr(text_files, "LARGEST_FILE", 10)
    with pytest.raises(PiiError, match="larger than"):
        text_files.text_at(home / "wide")
