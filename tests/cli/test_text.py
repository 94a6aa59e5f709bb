import json

import pytest

EMAIL = "ines@fernpost.de"
TABLE = f"id;Vorname;Nachname;E-Mail;Tarif\r\n1;Jörg;Brückenhaus;{EMAIL};Basis\r\n"


@pytest.fixture(autouse=True)
def rules_only(configure):
    configure()


def test_any_encoding_is_masked_and_comes_back_byte_for_byte(pii):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"):
        saved = TABLE.encode(encoding)
        masked = pii("mask", stdin=saved).stdout
        assert [masked.decode(encoding).count(part) for part in ("PII_", "ckenhaus", "Basis")] == [3, 0, 1], (
            encoding
        )
        assert pii("restore", stdin=masked).stdout == saved, encoding


def test_an_unknown_placeholder_is_reported_and_left(pii):
    masked = pii("mask", stdin=EMAIL).stdout
    other = masked.replace("EMAIL", "PHONE")
    finished = pii("restore", stdin=f"{masked} {other}")
    assert (finished.stdout, other in finished.stderr) == (f"{EMAIL} {other}", True)


def test_detect_counts_code_points_and_stores_nothing(pii):
    lines = [{"id": 7, "text": f"🧾\u2028 {EMAIL}"}, {"id": "b", "text": "Nothing."}]
    finished = pii(
        "detect", "--jsonl", "-", stdin="\n\n".join(json.dumps(x, ensure_ascii=False) for x in lines)
    )
    assert list(map(json.loads, finished.stdout.splitlines())) == [
        {"id": 7, "spans": [{"start": 3, "end": 19, "category": "email", "rule": "email"}]},
        {"id": "b", "spans": []},
    ]
    assert "0  total" in pii("vault", "stats").stdout


@pytest.mark.parametrize(
    ("arguments", "message"), [(("mask", "absent.txt"), "absent.txt"), (("detect", "--jsonl", "-"), "Line 1")]
)
def test_bad_input_exits_2_and_names_the_cause(pii, arguments, message):
    finished = pii(*arguments, stdin="[]")
    assert (finished.returncode, finished.stdout, message in finished.stderr) == (2, "", True)


def test_forgetting_erases_one_value_or_all(pii):
    first, second = pii("mask", stdin=f"{EMAIL} tomas@fernpost.de").stdout.split()
    assert pii("vault", "forget", EMAIL).returncode == 2
    pii("vault", "forget", EMAIL, "--yes")
    assert pii("restore", stdin=f"{first} {second}").stdout == f"{first} tomas@fernpost.de"
    pii("vault", "forget", "--yes")
    assert pii("restore", stdin=second).stdout == second
