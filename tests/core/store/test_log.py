import pytest

from pii.core.errors import PiiError
from pii.core.store import log as log_module
from pii.core.store.log import Event
from pii.core.store.stores import open_stores


@pytest.fixture
def log():
    made = open_stores(on_disk=False).log
    for number in range(5):
        made.append("pi", [Event("mask", "email", "email", number)])
    return made


def test_an_untouched_log_verifies(log):
    assert log.verify() == 5


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE events SET count = 9 WHERE id = 3",
        "DELETE FROM events WHERE id = 1",
        "DELETE FROM events WHERE id = 3",
        "DELETE FROM events WHERE id = 5",
        "UPDATE ends SET before_first = last; DELETE FROM events",
    ],
)
def test_any_change_shows_even_after_more_is_written(log, change):
    with log.database.transaction() as connection:
        connection.executescript(change)
    log.append("pi", [Event("refuse", rule="tamper")])
    with pytest.raises(PiiError):
        log.verify()


def test_the_log_is_bounded_and_still_verifies(log, monkeypatch):
    monkeypatch.setattr(log_module, "MAX_ROWS", 3)
    log.append("pi", [Event("refuse", rule="tamper")])
    assert log.verify() == 3


@pytest.mark.parametrize(("setting", "rows"), [("", 1), ("log = false", 0)])
def test_the_config_can_turn_it_off(sessions, configure, setting, rows):
    from pii.core.policy.source import PolicySource

    configure(f'detector = "rules"\n{setting}')
    PolicySource().trust()
    session = sessions.one_off()
    session.mask_text("ines@fernpost.de")
    assert session.stores.log.verify() == rows
