import base64
import gzip
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.core.detect.text.encoded import blobs, dumps
from tests.core.detect.examples import as_detected

HARMLESS = b"the quick brown fox jumps over the lazy dog, and then it rests for a while\n"
PRIVATE = HARMLESS + b"DB_PASSWORD=tulips\n" + HARMLESS

ENCODINGS = {
    "base64": base64.b64encode,
    "url-safe": lambda data: base64.urlsafe_b64encode(b"???>>>\n" + data).rstrip(b"="),
    "wrapped": lambda data: base64.encodebytes(data).strip(),
    "twice": lambda data: base64.b64encode(base64.b64encode(data)),
    "utf-16": lambda data: base64.b64encode(data.decode().encode("utf-16")),
    "gzip": lambda data: base64.b64encode(gzip.compress(data * 3, mtime=0)),
    "hex": lambda data: data.hex().encode(),
    "spaced hex": lambda data: data.hex(" ").encode(),
    "c array": lambda data: ", ".join(map("0x{:02x}".format, data)).encode(),
}
DUMPS = [
    "xxd",
    "xxd -g1",
    "xxd -u -c8",
    "od",
    "od -c",
    "od -x",
    "od -b",
    "od -Ax -tx1",
    "od -An -tx1",
    "od -An -c",
]
DUMPS += ["hexdump", "hexdump -C", "xxd -p", "xxd -i"]


def masked(text):
    return re.sub("«.*?»", "#", as_detected(text))


def dumped(command, data):
    if not shutil.which(command.split()[0]):
        pytest.skip("not installed")
    return subprocess.run(command.split(), input=data, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoded_text_is_masked_whole_if_it_holds_a_finding(encoding):
    text = f"before\n{ENCODINGS[encoding](PRIVATE).decode()}\nafter it"
    assert re.fullmatch(r"before\n(#\n)+after it", masked(text))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoded_text_without_a_finding_stays_readable(encoding):
    assert "#" not in masked(ENCODINGS[encoding](HARMLESS * 3).decode())


@pytest.mark.parametrize("command", DUMPS)
def test_a_dump_loses_the_rows_that_hold_a_finding(command):
    mine, other = (dumped(command, PRIVATE.replace(b"tulips", word)) for word in (b"tulips", b"orchid"))
    assert mine != other
    assert masked(mine) == masked(other)
    assert "#" not in masked(dumped(command, HARMLESS * 3))


def test_the_other_rows_of_a_dump_and_its_offsets_stay_readable():
    rows = masked(dumped("xxd", PRIVATE)).splitlines()
    assert [row for row in rows if "#" in row] == ["00000050: #"]


def test_an_address_in_a_link_keeps_its_category_and_the_rest_of_the_link():
    address = base64.b64encode(b"ines.varga@posteo.de").decode()
    assert masked(f"GET /unsubscribe/{address}") == "GET /unsubscribe/#"
    assert "«" not in as_detected(f"GET /unsubscribe/{address}", preset="secrets")


def test_what_is_too_deep_or_too_large_to_check_is_masked():
    nested = HARMLESS
    for _ in range(8):
        nested = base64.b64encode(nested)
    assert masked(nested.decode()) == "#"
    assert masked(base64.b64encode(gzip.compress(bytes(10_000_000))).decode()) == "#"


@given(
    st.text("0123456789abcdefxH4sI=+/_-:,|*\\ \n", max_size=300)
    | st.from_regex(r"(0000010:?( +\w{1,8}){1,9}\n)+")
)
def test_the_decoders_take_any_text(text):
    for part in [*blobs(text), *(row for rows in dumps(text) for row in rows)]:
        assert 0 <= part.start < part.end <= len(text)
