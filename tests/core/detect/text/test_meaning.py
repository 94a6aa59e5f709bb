import html
import json
import random
from urllib.parse import quote

import pytest

from pii.core.detect.text.meaning import meaning

PIECES = [
    "\\n",
    "\\t",
    "\\\\",
    "\\u00fc",
    "\\x41",
    "&lt;",
    "&amp;",
    "&#39;",
    "%20",
    "%40",
    "=C3=BC",
    "$$",
    "a",
    "7",
]


def _json(value):
    return json.dumps(value)[1:-1]


def read(source, exact):
    start = source.index("VALUE")
    return meaning(source.replace("VALUE", exact), start, start + len(exact))


@pytest.mark.parametrize(
    "source, encode",
    [
        ("A=1\nDB_PASSWORD='VALUE'\nB=2\n", str),
        ("     3→export TOKEN='VALUE' # it's\r\n", str),
        ("app/.env:3:DB_PASSWORD='VALUE'", str),
        ("USER=<your name>\nDB_PASSWORD='VALUE'\nHOST=<your host>", str),
        ("PGPASSWORD='VALUE' psql -h db", str),
        ("db:\n  password: 'VALUE'\n", str),
        ('{"password": "VALUE"}', _json),
        ('{"output": "A=1\\nDB_PASSWORD=\'VALUE\'\\n"}', _json),
        ("{'password': 'VALUE', 'port': 1}", lambda value: repr(value)[1:-1]),
        ("connect(user='app', password='VALUE')", lambda value: repr(value)[1:-1]),
        ("postgres://app:VALUE@db/x", lambda value: quote(value, safe="")),
        ("GET /login?password=VALUE HTTP/1.1", lambda value: quote(value, safe="")),
        ("<password>VALUE</password>", html.escape),
        ('<db\n  password="VALUE"/>', html.escape),
        ('{"page": "<td>VALUE</td>"}', lambda value: _json(html.escape(value))),
        ('<script>a = "VALUE"</script>', _json),
    ],
)
def test_a_value_is_what_the_reader_of_its_source_gets(source, encode):
    rng = random.Random(source)
    for _ in range(200):
        value = "Vq" + "".join(rng.choices(PIECES, k=rng.randint(1, 3))) + "z"
        assert read(source, encode(value)) == value


@pytest.mark.parametrize(
    "source, exact, value",
    [
        ("insert into t values (1, 'Sean VALUE');", "O''Hara", "O'Hara"),
        ("WHERE name='VALUE'", "O''Hara", "O'Hara"),
        ('1,"VALUE",2', 'a""b', 'a"b'),
        ("password: VALUE", "a''b", "a''b"),
        ('DB_PASSWORD="VALUE"', "Kx7\\$tar", "Kx7$tar"),
        ("services:\n  db:\n    environment:\n      PASSWORD: VALUE", "Kx7$$tar", "Kx7$tar"),
        ("PASSWORD=VALUE", "pa$$word", "pa$$word"),
        ("$password = 'VALUE';", "Vq\\n7z", "Vq\\n7z"),
        ("name = 'VALUE'", "O\\'Hara", "O'Hara"),
        ("name=VALUE", "G\\u00fcl", "Gül"),
        ("Cookie: mail=VALUE", "ines%40fernpost.test", "ines@fernpost.test"),
    ],
)
def test_other_ways_to_escape(source, exact, value):
    assert read(source, exact) == value


@pytest.mark.parametrize("password", ["Vq7\\nmottle2", "Vq7&lt;mottle2", "Vq7%20mottle2"])
def test_a_password_from_an_env_file_is_copied_as_it_is(session, password):
    [entry] = session.entries_in(session.mask_text(f"DB_PASSWORD='{password}'\n")).values()
    assert entry.decoded == password and not entry.may_be_encoded
