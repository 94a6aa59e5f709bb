from pii.core.store.cipher import Cipher
from pii.core.store.database import Database
from pii.core.store.items import SCHEMA, Items

LIMIT = 1 << 20


def test_the_file_stays_within_its_limit_by_dropping_what_was_used_longest_ago(tmp_path):
    day, file = 1, tmp_path / "items.db"
    items = Items(Database(file, SCHEMA, ""), Cipher(bytes(32)), lambda: day, LIMIT)
    items.put({("for good",): 1}, for_good=True)
    items.put({("in use",): 2, ("left",): 3})
    for day in range(2, 200):
        assert items.get(("in use",)) == 2
        items.put({("written", str(day)): "x" * 30_000})
    assert items.get_all([("for good",), ("left",), ("written", "2")]) == [1, None, None]
    assert all(items.get(("written", str(recent))) for recent in range(180, 200))
    items.database.close()
    assert file.stat().st_size < 1.1 * LIMIT
