import json
import shutil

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


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_wide_file_that_is_cut_short_is_masked_and_comes_back_byte_for_byte(pii, encoding):
    saved = f"{TABLE}\ud83d\n姓名: 周雅琳\n".encode(encoding, "surrogatepass")[:-1]
    masked = pii("mask", stdin=saved).stdout
    assert masked.decode(encoding, "replace").count("PII_") == 4
    assert pii("restore", stdin=masked).stdout == saved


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
    assert pii("vault", "forget", EMAIL, "--yes").stdout == "Erased 1.\n"
    assert "Nothing was erased" in pii("vault", "forget", EMAIL, "--yes").stdout
    assert pii("restore", stdin=f"{first} {second}").stdout == f"{first} tomas@fernpost.de"
    pii("vault", "forget", "--yes")
    assert pii("restore", stdin=second).stdout == second


def test_an_output_that_cannot_be_written_is_named(pii):
    finished = pii("mask", "--output", "absent/masked.txt", stdin=EMAIL)
    assert (finished.returncode, "absent/masked.txt cannot be written" in finished.stderr) == (2, True)


@pytest.mark.parametrize("form", ["zip", "gztar", "bztar", "xztar"])
def test_a_packed_file_is_refused_and_never_passed_off_as_masked(pii, home, form):
    (home / "people.csv").write_text(TABLE)
    packed = shutil.make_archive(home / "people", form, home, "people.csv")
    for command in ("mask", "detect"):
        finished = pii(command, packed)
        assert (finished.returncode, finished.stdout, "Unpack it" in finished.stderr) == (2, "", True)


def test_a_pdf_is_not_overwritten_with_its_masked_text(pii, home):
    (home / "scan.pdf").write_bytes(b"%PDF-1.7")
    assert "another name" in pii("mask", "scan.pdf", "--output", home / "scan.pdf").stderr
