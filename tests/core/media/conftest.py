from contextlib import closing

import pytest

from pii.core.media.layout import set_out
from pii.core.media.reader import MediaReader
from pii.core.policy import Policy
from tests.core.detect.examples import DETECTOR


@pytest.fixture(scope="session")
def reader():
    with closing(MediaReader()) as reader:
        yield reader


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
    return lambda data: set_out(reader.read(data)[0].pieces).text
