import base64
import hashlib
from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from pii.core.detect.secrets.copies import copies_of


@given(st.text(min_size=8), st.binary(), st.binary())
def test_a_copy_shows_in_any_base64_that_holds_the_secret(secret, before, after):
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        blob = encode(before + secret.encode() + after).decode()
        assert any(copy in blob for copy in copies_of(secret))


def test_hashed_reversed_and_escaped_copies_are_listed():
    secret = "tulips & müd"
    raw = secret.encode()
    expected = {secret[::-1], raw.hex(), quote(secret), hashlib.md5(raw).hexdigest()}
    assert expected | {hashlib.sha256(raw + b"\n").hexdigest()} <= set(copies_of(secret))


def test_a_short_secret_has_no_copies():
    assert list(copies_of("4829")) == []


def test_a_lone_surrogate_does_no_harm():
    assert "spilut\ud800x" in copies_of("x\ud800tulips")
