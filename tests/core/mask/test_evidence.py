import csv
import gzip
import io
import json
import os
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from pii.core.mask.evidence import streams
from pii.core.mask.evidence.formats import Delimited, Json
from pii.core.mask.masker import Block

HEADER = ["id", "first_name", "phone", "dob", "ssn", "password", "plan"]
ROWS = [
    [1180, "Will", "2123833636", "1951-07-17", "453117076", "marzipan", "pro"],
    [1181, "Jörg", "4155294339", "1992-03-31", "195245761", "809exvaJjG", "team"],
    [1182, "Elif", "6467021958", "1978-11-02", "287604413", "Summer2024!", "free"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CUT, MASKED = "1180 2123833636 marzipan pro\n1182 453117076 Elif free\n", "1180 # # pro\n1182 # # free\n"


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def people(project):
    (project / "data").mkdir()
    (project / "data/people.csv").write_text(delimited())
    return project / "data/people.csv"


@pytest.mark.parametrize(
    "call",
    [
        "tail -2 data/people.csv | cut -f1",
        "cd data && awk '{print $3}' <people.csv",
        "cat */*.csv",
        "cat data/*",
        "tool --input=$PWD/data/people.csv",
        "sort ~/shop/data/people.csv",
        "python -c \"print(open(os.path.join('data', 'people.csv')).read())\"",
        'tools.exec({"cmd": "set -e\\ncut -f1 \\"data/people.csv\\""})',
        "grep -rh 118 data/",
        "git show HEAD:data/people.csv",
    ],
)
def test_a_file_that_the_call_names_tells_which_values_are_personal(view, people, call):
    assert view(CUT, call) == MASKED


def test_without_the_file_the_same_result_is_not_understood(view, people):
    assert view("2123833636 marzipan", "cat other.csv") == "2123833636 marzipan"


def test_a_script_that_the_call_runs_may_name_the_file(view, people, project):
    (project / "report.py").write_text("rows = open('data/people.csv')\n")
    assert view(CUT, "python3 report.py") == MASKED


def test_a_name_of_the_source_is_masked_as_a_slug_too(view, project):
    (project / "authors.csv").write_text("id,full_name\n1,Will Peña\n2,Elif Lang\n")
    assert view("KeyError: will-pena, elif_lang", "tool authors.csv") == "KeyError: #, #"


def test_a_search_names_its_files_in_the_result_and_leaves_code_alone(view, people, project):
    (project / "app.py").write_text("")
    assert view("data/people.csv:2:marzipan", "zipan") == "data/people.csv:2:#"
    assert view("+++ b/data/people.csv\n@@ -1 +1 @@\n+287604413", "git diff").endswith("+#")
    code = "app.py:1:class Elif(Node):\napp.py:2:    return Elif(test)\n"
    assert view(code, "grep -n Elif app.py data/people.csv") == code


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("my people.csv", delimited(delimiter=";", quoting=csv.QUOTE_ALL).encode("utf-8-sig")),
        ("people.txt", delimited(delimiter="\t").encode("utf-16")),
        ("people.csv", ("sep=|\nCustomers, by name\n\n" + delimited(delimiter="|")).encode("cp1252")),
        ("people.csv", delimited(lineterminator="\r").encode()),
        ("people.dat", delimited(delimiter=" ").replace(" ", "   ").encode()),
        ("people.csv.gz", gzip.compress(delimited().encode())),
        ("people.json", json.dumps({"people": RECORDS}, indent=1).encode()),
        ("people.jsonl", "\n".join(map(json.dumps, RECORDS)).encode()),
    ],
    ids=range(8),
)
def test_a_table_is_read_however_it_was_saved(view, project, name, content):
    (project / name).write_bytes(content)
    name_as_read = "J\ufffdrg" if b"sep=" in content else "Jörg"
    assert view(CUT + name_as_read, f'show "{name}"') == MASKED + "#"


def test_a_database_is_read_and_left_as_it_was(view, project):
    with closing(sqlite3.connect(project / "app.db")) as database, database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute(f'CREATE TABLE "my people" ({", ".join(HEADER)})')
        database.executemany('INSERT INTO "my people" VALUES (?, ?, ?, ?, ?, ?, ?)', ROWS)
    assert view(CUT, "sqlite3 app.db .dump") == MASKED
    assert os.listdir(project) == ["app.db"]


def test_a_workbook_is_read_with_its_numbers_and_dates(view, project):
    book = Workbook()
    for row in (
        ["Export"],
        HEADER,
        *([*it[:2], int(it[2]), datetime.fromisoformat(it[3]), *it[4:]] for it in ROWS),
    ):
        book.active.append(row)
    book.save(project / "people.xlsx")
    assert view(f"{CUT}1992-03-31 00:00:00", "read_excel('people.xlsx')") == f"{MASKED}# 00:00:00"
    assert view("(1180, datetime(1951, 7, 17, 0, 0))", "load('people.xlsx')") == "(1180, datetime(#, 0, 0))"


def test_json_keeps_a_products_name_apart_from_a_customers(view, project):
    order = {
        "customer": {"name": "Odile Marchetti", "phones": ["2123833636"]},
        "product": {"name": "Oak Desk"},
    }
    (project / "orders.json").write_text(json.dumps([order, order]))
    assert view("Oak Desk Odile Marchetti 2123833636", "jq -r .. orders.json") == "Oak Desk # # #"


@pytest.mark.parametrize("padding", [0, 4000])
def test_a_config_file_gives_its_secrets(view, project, padding):
    (project / ".env").write_text("DEBUG=false\n" * padding + "DB_HOST=postgres\nDB_PASSWORD=Vq7mottle2\n")
    assert view("postgres\nVq7mottle2\n", "cut -d= -f2 .env") == "postgres\n#\n"


def test_a_setting_counts_also_beside_many_records(view, project):
    people = [
        {"first_name": f"Ka{letter}a", "phone": f"212383363{at}"} for at, letter in enumerate("bdfjlmnrst")
    ]
    (project / "seed.json").write_text(json.dumps({"people": people, "db_password": "Vq7mottle2"}))
    assert view("Kaja\nVq7mottle2\n", "jq -r .. seed.json") == "#\n#\n"


def test_the_tagger_reads_what_the_source_does_not_hold(view, people, sessions, project, configure):
    configure('detector = "models"\n')
    session = sessions.session("claude-code", "with the tagger", str(project))
    result = "1182 Elif free, says Oyelaran Bankole\n"
    assert view(result, "./note data/people.csv", session) == "1182 # free, says # #\n"
    # What was found with the source's help does not answer for the same text without it.
    assert view("Ask Jörg.", "cat data/people.csv", session) == "Ask #."
    assert [span.category for span in session.storage.finder.detected(["Ask Jörg."], session.policy)[0]] == [
        "person"
    ]


def test_a_value_that_was_cut_or_respelled_is_masked(view, project):
    rows = [["phone", "street"], ["(212) 383-3636", "4293 Karen Junctions"], ["(415) 529-4339", "7 Elm Row"]]
    (project / "a.csv").write_text(delimited(rows))
    assert view("2123833636/4155294339", "show a.csv") == "#/#"
    assert view("2123833636; 4293 Karen Junc...; 7 ELM ROW; Row", "show a.csv") == "#; #...; #; Row"


def test_a_name_that_is_a_word_is_masked_in_lower_case_only_among_names(view, project):
    (project / "staff.csv").write_text("id,last_name\n71,Okonkwo\n72,Cook\n73,Szabados\n")
    result = "71 okonkwo\n72 cook\n73 szabados\nask the cook\n"
    assert view(result, "tool staff.csv") == "71 #\n72 #\n73 #\nask the cook\n"


def test_values_that_a_command_joined_are_masked_also_if_one_holds_an_at_sign(view, project):
    rows = [f"{number},word{number}{'@' * (number % 2)}kq" for number in range(3000)]
    (project / "logins.csv").write_text("\n".join(["id,password", *rows]))
    assert view("word2990kq/word2991@kq/word2992kq", "tool logins.csv") == "#/#/#"


def test_a_row_number_that_is_also_a_postcode_stays_readable(view, project):
    rows = [[10001 + at, 10003 + 2 * at, f"p{at}@fernpost.de"] for at in range(6)]
    (project / "a.csv").write_text(delimited([["id", "zip", "email"], *rows]))
    result = "".join(f"{row[1]} {row[0]}\n" for row in rows)
    assert view(result, "awk '{print $2, $1}' a.csv") == "".join(f"# {row[0]}\n" for row in rows)


def test_a_guess_gives_way_to_a_harmless_column(view, project):
    view("dob: 2004-03-17")
    rows = [["email", "created", "total"], ["a@fernpost.de", "2004-03-17", "2123833636"]]
    (project / "a.csv").write_text(delimited(rows))
    assert view(",".join(rows[1]), "tail -1 a.csv") == "#,2004-03-17,2123833636"
    assert view(",".join(rows[1]) + "\n", "make report") == "#,#,#\n"


def test_only_the_values_in_the_result_enter_the_vault(view, people, shop):
    view("2123833636", "cut -f3 data/people.csv")
    assert [entry.exact for entry in shop.stores.vault.entries()] == ["2123833636"]


def test_history_stays_as_it_was_sent_when_the_file_changes(sessions, shop, people):
    block = Block(CUT)
    sent = shop.mask([block], {block: "cat data/people.csv"})
    people.write_text(delimited([["id", "password"], ["marzipan", "team"], ["x", "free"]]))
    sessions.tidy()
    assert sessions.session("claude-code", "shop").mask([block], {block: "cat data/people.csv"}) == sent


def test_of_a_file_that_is_too_large_the_start_and_the_end_are_searched(view, project, monkeypatch):
    monkeypatch.setattr(streams, "LARGEST_TEXT", 2**18)
    rows = [[at, "Will", 3125550000 + at, "", "", "", "pro"] for at in range(30_000)]
    (project / "a.csv").write_text(delimited([HEADER, *rows]))
    assert view("3125551000 3125572000 3125579999", "cut a.csv") == "# 3125572000 #"


def test_what_is_no_regular_file_or_is_damaged_is_passed_over(view, project):
    os.mkfifo(project / "pipe.csv")
    for name, content in {
        "a.xlsx": b"PK\3\4",
        "b.db": b"SQLite format 3\0" * 9,
        "c.csv.gz": b"\x1f\x8b",
        "d.csv": b"",
    }.items():
        (project / name).write_bytes(content)
    book = Workbook()
    book.active["XFD1000000"] = "one"
    book.save(project / "stray.xlsx")
    (project / "e.json").write_text('[{"ssn": "one\\ud83d"}, {"ssn": "two\\ud83d"}]')
    assert (
        view(
            "one two",
            "cat stray.xlsx e.json \ud83d/* pipe.csv /dev/zero a.xlsx b.db c.csv.gz d.csv \0 " + "x" * 5000,
        )
        == "one two"
    )


@pytest.mark.parametrize(
    ("call", "result", "masked"),
    [
        ('psql -At -c "select name, phone from users"', "Oyelaran Qwist|2123833636\n", "# #|#\n"),
        ("mysql -Ne 'SELECT u.id, trim(u.dob) AS d FROM users u'", "7\t1951-07-17\n", "7\t#\n"),
        (
            'psql -c "select password from users"',
            " password \n----\n marzipan\n(1 row)\n",
            " password \n----\n #\n(1 row)\n",
        ),
        (
            "psql -tc 'select ssn from t'",
            "Process exited with code 0\nOutput:\n 453117076\n",
            "Process exited with code 0\nOutput:\n #\n",
        ),
        (
            "print(cur.execute('select id, ssn from t'))",
            "[(7, '453117076'), (8, '195245761')]",
            "[(7, '#'), (8, '#')]",
        ),
        (
            "mysql -Ne 'select id, dob, street from t'",
            "1\t01/07/1984\t2 Elm\n2\t19/12/1979\t7 Mill Lane\n",
            "1\t#\t#\n2\t#\t#\n",
        ),
        ("psql -Atc 'delete from t returning phone'", "2123833636\nDELETE 1\n", "#\nDELETE 1\n"),
        ("psql -Atc 'select count(phone) from users'", "2123833636\n", "2123833636\n"),
        ("psql -Atc 'select name from products'", "Oak Desk\nFloor Lamp\n", "Oak Desk\nFloor Lamp\n"),
        ("curl localhost | jq '.[] | select(.plan) | .id, .user.ssn'", '7\n"453117076"\n', '7\n"#"\n'),
        ("curl localhost | jq -c '{a: .id, b: .ssn}'", '{"a":7,"b":"453117076"}', '{"a":7,"b":"#"}'),
        ("curl localhost | jq '{b: .ssn}'", '{\n  "b": "453117076"\n}', '{\n  "b": "#"\n}'),
        ("curl localhost | jq -r .[].dob", "1951-07-17\n", "#\n"),
    ],
)
def test_a_query_labels_its_result(view, call, result, masked):
    assert view(result, call) == masked


@pytest.mark.parametrize("call", ["fetch | head -1", None])
def test_a_header_seen_earlier_labels_later_rows_of_its_shape(view, sessions, call):
    assert view("id,phone,dob,plan\n", call) == "id,phone,dob,plan\n"
    later = sessions.session("claude-code", "shop")
    assert view("9,2123833636,1951-07-17,pro\n", "fetch | tail -1", later) == "9,#,#,pro\n"
    for other in ("9,4155294339,pro\n", "call(a,4155294339,b,c)\n", "Well, 4155294339, then, fine\n"):
        assert view(other, "fetch | tail -1", later) == other


CELLS = st.text('ab ,;"\né\\', max_size=4).map("v{}w".format)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_the_record_at_any_place_is_the_one_that_was_written(pairs, separator):
    rows = [[first, f"mark{at}", last] for at, (first, last) in enumerate(pairs)]
    header, plain = ["note", "phone", "more"], [["a", "1", "b"]] * 40
    text = delimited([header, *plain, *rows], delimiter=separator)
    records = json.dumps([dict(zip(header, row, strict=True)) for row in rows]).encode()
    for row in rows:
        cells = Delimited(text, "utf_8").at(text.encode(), text.encode().index(row[1].encode()))
        assert cells == list(zip(header, row, strict=True))
        assert Json(records, "utf_8").at(records, records.index(row[1].encode())) == [("phone", row[1])]


def test_the_clauses_of_a_sentence_are_no_cells(view, project):
    sentence = "Please ring the tenant, who lives at 48 Larkspur Lane, before noon.\n"
    (project / "ticket.txt").write_text(sentence)
    assert view(sentence, "cat ticket.txt") == sentence.replace("48 Larkspur Lane", "#")
