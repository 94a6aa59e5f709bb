import pickle

import pytest

from pii.core.media.layout import set_out
from pii.core.media.reader import MediaReader
from pii.core.media.worker import MediaWorker
from pii.core.policy import Policy
from tests.core.detect.examples import DETECTOR


class InProcess:
    """Stands in for the child process, so that its code can be watched and its coverage measured."""

    def __init__(self):
        self.subject = MediaWorker()

    def call(self, method, *arguments, seconds):
        return getattr(self.subject, method)(*pickle.loads(pickle.dumps(arguments)))


@pytest.fixture(scope="session")
def worker():
    return InProcess()


@pytest.fixture
def reader(worker):
    reader = MediaReader()
    reader._worker = worker
    return reader


@pytest.fixture
def ocr_runs(worker, monkeypatch):
    """The size of each picture that OCR was run on."""
    sizes, read = [], worker.subject._ocr.read
    monkeypatch.setattr(
        worker.subject._ocr, "read", lambda pixels: sizes.append(pixels.shape) or read(pixels)
    )
    return sizes


@pytest.fixture
def issued():
    """The values that `mask` stored."""
    return []


@pytest.fixture
def mask(reader, issued):
    def issue(text, span):
        issued.append(text[span.start : span.end])
        return f"PII_{span.category.upper()}_aaaaaaaa"

    return lambda data, **options: reader.mask(
        data, lambda text: DETECTOR.find([text], Policy())[0], issue, **options
    )


@pytest.fixture
def read(reader):
    return lambda data: set_out(reader.read(data)).text
