import base64
import random
from contextvars import copy_context

import pytest

from pii.core.errors import PiiError
from pii.core.session.attachments import mask_attachment
from pii.core.system.worker import Worker, is_abandoned
from tests.core.media.drawing import pdf_of, picture_of, saved, typed

EMAIL = "ines.varga@posteo.de"


def encoded(data):
    return base64.b64encode(data).decode()


def test_an_attachment_is_tried_again_after_any_interruption_and_then_never_changes(session, monkeypatch):
    draw, call = random.Random(0), Worker.call
    monkeypatch.setattr("pii.core.media.reader.PATIENCE", 0)
    for number in range(10):
        text = f"Note {number} for {EMAIL}"
        is_picture = number < 3
        data = encoded(
            saved(picture_of([text], size=(420, 70))) if is_picture else pdf_of(typed(text, 20, 250))
        )
        for _ in range(draw.randint(1, 3)):
            failing = draw.choice(("read", "develop")) if is_picture else "read"

            def fail(worker, method, *arguments, failing=failing, **options):
                if method == failing:
                    raise PiiError("The process died.", "")
                return call(worker, method, *arguments, **options)

            monkeypatch.setattr(Worker, "call", fail, raising=False)
            assert "withheld" in mask_attachment(session, data).text
        monkeypatch.setattr(Worker, "call", call)
        masked = mask_attachment(session, data)
        assert "PII_EMAIL_" in masked.text and bool(masked.picture) == is_picture
        monkeypatch.delattr(Worker, "call")
        assert mask_attachment(session, data) == masked


def test_cancelled_requests_never_make_the_next_one_wait(session):
    data, cancelled = encoded(pdf_of(typed(EMAIL, 20, 250))), copy_context()
    cancelled.run(is_abandoned.set, lambda: True)
    for _ in range(5):
        assert "cancelled" in cancelled.run(mask_attachment, session, data).text
    assert "PII_EMAIL_" in mask_attachment(session, data).text


@pytest.mark.parametrize("data", ["not base64!", encoded(b"%PDF-1.4\nnothing more")])
def test_a_file_that_cannot_be_read_is_not_tried_on_every_turn(session, monkeypatch, data):
    first = mask_attachment(session, data)
    monkeypatch.delattr(Worker, "call")
    assert "withheld" in first.text and mask_attachment(session, data) == first
