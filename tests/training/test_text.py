import gzip
import re
from itertools import islice
from random import Random

import pytest

from training.rows import Label, Row
from training.text import records, sentences
from training.text.slots import SLOTS, Scene
from training.text.template import marked
from training.text.values.cases import inflected
from training.text.wrapping import wrapped

NAME_COLUMNS = "name,lang,country,romanised,source"
LISTS = {
    "given_names": [NAME_COLUMNS, "Orla,en,,,faker", "Matteo,,IT,,popular-names"],
    "surnames": [NAME_COLUMNS, "Quenby,en,,,faker", "Ferraro,,IT,,popular-names"],
    "names_given_or_family": ["name,country", "Tolliver,US"],
    "full_names_cjk": ["name,lang,kind", "森川陽介,ja,japanese", "林文清,zh,historical"],
    "us_addresses": ["full,street,unit,city,state,zip,source", "9 Ash St Ely NV,9 Ash St,,Ely,NV,,made-up"],
    "street_words": ["word,lang,kind,variants", "bend,en,street_types,"],
    "address_templates": [
        "country,langs,template",
        r"DE,de,{house}\n{road} {house_number}\n{postcode} [{town}|{city}]\n{country}",
    ],
    "software_names": ["name,source,also_person_name", "Wren,simple-icons,1", "tidyup,cspell-npm,0"],
    "company_names": ["name,lang,countries,source,also_person_name", "Northwind,,,nsi,0"],
}
LANGUAGES = sorted(folder.name for folder in sentences.TEMPLATES.iterdir() if folder.is_dir())


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    for name, lines in LISTS.items():
        (folder / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).replace(",", "\t").encode()))
    return folder


def spans(row):
    return [(row.text[start:end], kind) for start, end, kind in row.labels]


def assert_well_formed(row):
    edges = [0, *(edge for label in row.labels for edge in label[:2]), len(row.text)]
    assert edges == sorted(edges), row
    assert all(text and text == text.strip() for text, _ in spans(row)), row


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (r"Hi {person:Orla},\nsee {place:<<Ely|Ely>>}", "Hi ⟦person:Orla⟧,\nsee ⟦place:Ely⟧"),
        ("<<<<a|a>>|a>> <<<b>|<b>>>", "a <b>"),
        (r'{"a": 1} ${home} {{name}} \{name}', '{"a": 1} ${home} {{name}} {name}'),
        ("cat <<EOF | wc", "cat <<EOF | wc"),
    ],
)
def test_a_template_gives_its_text_and_labels(data, template, expected):
    assert marked(Scene(Random(0), data).fill(template)) == expected


def test_slots_with_one_digit_are_one_person(data):
    for seed in range(50):
        given, family, full = (
            text.lower() for text, _ in spans(Scene(Random(seed), data).fill("{given1}/{family1}/{full1}"))
        )
        assert given in full and family in full


def test_a_bad_slot_is_named_with_its_file_and_line(tmp_path):
    (tmp_path / "chat.txt").write_text("## comment\nHi {given}\nBye {frist}\n")
    with pytest.raises(ValueError, match=r"chat\.txt:3: there is no slot \{frist\}"):
        sentences.read(tmp_path / "chat.txt")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_template_and_slot_fills(data, language):
    rng = Random(1)
    templates = [t for file in (sentences.TEMPLATES / language).glob("*.txt") for t in sentences.read(file)]
    assert templates
    for template in (*templates, *(f"{{{slot}}}" for slot in sorted(SLOTS))):
        assert_well_formed(Scene(rng, data, language).fill(template))


def test_records_are_short_and_leave_no_template_syntax(data):
    rows = list(islice(records.rows(Random(2), data), 3000))
    for row in rows:
        assert_well_formed(row)
        assert len(row.text) <= records.LONGEST
        # `Item{given_name: "Marie"}` is a struct, and no slot.
        assert not re.search(r"<<|\{(full|given|file_)\w*+(?!: )", row.text)
    assert {"person", "username", "address"} <= {label.kind for row in rows for label in row.labels}


@pytest.mark.parametrize("rows", [records.rows, sentences.rows])
def test_the_seed_decides_the_rows(data, rows):
    first, again, other = (list(islice(rows(Random(seed), data), 200)) for seed in (3, 3, 4))
    assert first == again != other


def test_wrapping_keeps_what_the_labels_cover():
    row = Row(
        "To Orla:\n9 Ash St\nEly\nbye", (Label(3, 7, "person"), Label(9, 21, "address")), frozenset({"date"})
    )
    for seed in range(500):
        result = wrapped(Random(seed), row, ["x = {n} << 1"])
        (person, _), (address, _) = spans(result)
        assert person == "Orla" and address.startswith("9 Ash St\n") and address.endswith("Ely")
        assert result.text != row.text and result.unlabelled == row.unlabelled


@pytest.mark.parametrize(
    ("name", "language", "case", "female", "expected"),
    [
        ("Anna Kowalska", "pl", "acc", True, "Annę Kowalską"),
        ("Иван Петров", "ru", "dat", False, "Ивану Петрову"),
        ("Orla Quenby", "ru", "dat", True, "Orla Quenby"),
    ],
)
def test_names_take_case_endings(name, language, case, female, expected):
    assert inflected(name, language, case, female) == expected
