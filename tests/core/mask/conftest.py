import re

import pytest

from pii.core.mask.masker import Block
from pii.core.restore.text import substituted


@pytest.fixture
def project(home):
    (home / "shop").mkdir()
    return home / "shop"


@pytest.fixture
def shop(sessions, project):
    return sessions.session("claude-code", "shop", str(project))


@pytest.fixture
def view(shop):
    """Masks the result of a call, checks that it restores, and puts `#` for each placeholder."""

    def mask(result, call=None, session=shop):
        block = Block(result)
        masked = session.mask([block], {} if call is None else {block: call})[block]
        assert substituted(masked, session.entries_in(masked), "exact") == result
        return re.sub(r"PII_[A-Z]+_[a-z0-9]{8}", "#", masked)

    return mask
