import base64
import random
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from pii.core.mask.masker import Block
from pii.core.mask.strength import is_strong
from pii.core.session.sessions import Sessions
from pii.core.syntax.formats import written_forms
from pii.core.system import paths

CUSTOMERS = """first_name,phone,dob
Elif,2147483647,1984-03-17
Lang,6467021958,1978-11-02
Jasmine,4155294339,1992-03-31
"""
STRONG = """ssn: 453-11-7076
phone: 212-383-3636
full_name: Perpetua Wexcombe
full_name: Mark Price
phone: +44 7911 284516
"""


@pytest.fixture
def elsewhere(sessions, home):
    return sessions.session("codex", "elsewhere", str(home / "other"))


@pytest.mark.parametrize(
    ("value", "category", "strong"),
    [
        ("Varga", "person", False),
        ("petclinic", "secret", False),
        ("pet-clinic", "secret", False),
        ("2123833636", "phone", False),
        ("New York", "address", False),
        ("1984-03-17", "birthdate", False),
        ("Ines Varga", "person", True),
        ("정하윤", "person", True),
        ("Vq7mottle2", "secret", True),
        ("536-71-4829", "account", True),
        ("5312849071625349", "account", True),
    ],
)
def test_which_values_are_strong(value, category, strong):
    assert is_strong(value, category) is strong


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("got 453117076 and 2123833636", "got # and #"),
        ("got (212) 383.3636, +12123833636, 07911284516", "got #, #, #"),
        ("wexcombe-perpetua.pdf PerpetuaWexcombe", "#.pdf #"),
        ('7;"wexcombe";"perpetua"', '7;"#";"#"'),
        (base64.b64encode(b"Please greet perpetua wexcombe today").decode(), "#"),
        ("mark_price = [453, 11, 7076, 94531170761]", "mark_price = [453, 11, 7076, 94531170761]"),
    ],
)
def test_a_strong_value_is_masked_in_any_project_and_spelling(view, elsewhere, text, masked):
    view(STRONG)
    assert view(text, session=elsewhere) == masked


def test_a_weak_value_is_masked_as_data_in_its_own_project_alone(view, elsewhere):
    view(CUSTOMERS)
    text = "7|Elif|pro\n8,Lang,1984-03-17\nsent to 6467021958\n"
    assert view(text) == "7|#|pro\n8,#,#\nsent to #\n"
    assert view(text, session=elsewhere) == text


@pytest.mark.parametrize(
    "code",
    [
        "if a:\n    pass\nelif b:\n    pass\n",
        '<html lang="en">',
        "npx jasmine",
        "Test runners (Jasmine, Lang, Mocha)",
        '{"devDependencies": {"jasmine": "^5"}}',
        "import Jasmine from 'jasmine';",
        'class Elif(Node):\n    kinds = ["Elif", "Lang"]\n',
        "2147483647\n",
        "const limit = 6467021958;",
        "Released on 1984-03-17.",
    ],
)
def test_a_weak_value_spoils_no_code(view, code):
    view(CUSTOMERS)
    assert view(code) == code


def test_the_guard_is_told_of_no_weak_value(view, shop):
    view(f"{CUSTOMERS}\nDB_PASSWORD=marzipan\n{STRONG}")
    assert shop.find("Elif\nmarzipan\n6467021958\n") == []
    assert [span.category for span in shop.find("453117076")] == ["account"]


@pytest.mark.parametrize("is_a_name", [True, False])
def test_a_password_that_the_repository_uses_as_a_name_is_masked_only_as_a_password(
    view, shop, project, is_a_name
):
    (project / "compose.yml").write_text(compose := "POSTGRES_PASSWORD: petclinic\n")
    (project / "App.java").write_text("package org.petclinic;\n" if is_a_name else "package org.shop;\n")
    for command in ("init", "add ."):
        subprocess.run(["git", *command.split()], cwd=project, check=True, capture_output=True)
    assert view(compose, "cat compose.yml") == "POSTGRES_PASSWORD: #\n"
    assert view("petclinic\n", "ls") == ("petclinic\n" if is_a_name else "#\n")
    echo = Block("cd petclinic", echoes=(shop.mask_text(compose).split()[1],))
    assert (shop.mask([echo])[echo] == echo.text) is is_a_name


def test_a_secret_is_masked_inside_a_word(view):
    view("DB_PASSWORD=vq7mottle2x")
    assert view("tool -pvq7mottle2x") == "tool -p#"


def test_a_forgotten_value_spreads_no_more(view, shop, sessions):
    shop.stores.vault.forget(shop.entries_in(shop.mask_text("ssn: 453-11-7076")))
    assert view("got 453117076", session=sessions.one_off()) == "got 453117076"


def test_an_older_vault_is_indexed_once_and_its_weak_values_count_as_data_everywhere(
    view, sessions, home, monkeypatch
):
    view(CUSTOMERS + "\n" + STRONG)
    sessions.close()
    with closing(sqlite3.connect(paths.vault_file())) as vault:
        vault.execute("DROP TABLE marks")
    for _ in range(2):
        with closing(Sessions()) as restarted:
            session = restarted.one_off(str(home / "other"))
            assert view("7|Elif|453117076", session=session) == "7|#|#"
            assert view("class Elif(Node): ...", session=session) == "class Elif(Node): ..."
        monkeypatch.delattr("pii.core.store.vault.Vault.entries", raising=False)
    assert b"453117" not in paths.vault_file().read_bytes()


@pytest.mark.parametrize("seed", range(8))
def test_a_password_is_known_again_in_every_form_that_restoring_gives_it(session, seed):
    signs = random.Random(seed).sample("$'#%{`&@/!", 3)
    parts = ["Kxq7", "tarlq9", "Wrnq", "Ozq2"]
    password = "".join(part + sign for part, sign in zip(parts, [*signs, ""], strict=True))
    session.mask_text(f'{{"password": "{password}"}}')
    for form in written_forms(password):
        assert not re.search("|".join(parts), session.mask_text(f"see {form} there")), form


@pytest.mark.parametrize("around", [" <{}>", " ({})", " {}", "', '{}'", ", {}", ": {}", " - {}"])
@pytest.mark.parametrize("lead", ["full_name: ", "see "])
def test_a_name_does_not_run_into_the_address_that_repeats_it(session, lead, around):
    name = session.mask_text("full_name: Marit O'Holm").removeprefix("full_name: ")
    email = session.mask_text("marit.oholm@fernpost.de")
    masked = session.mask_text(f"{lead}Marit O'Holm{around.format('marit.oholm@fernpost.de')}")
    assert masked == f"{lead}{name}{around.format(email)}"


@pytest.mark.parametrize("gutter", ["", "     1\t"])
def test_a_known_value_is_masked_whole_where_a_detector_finds_only_a_part(session, elsewhere, gutter):
    session.mask_text("full_name: Perpetua Wexcombe")
    text = f"{gutter}first_name=Perpetua wexcombe=1\n"
    assert "wexcombe" not in elsewhere.mask_text(text)


def test_a_name_of_two_letters_stays_hidden_in_a_cell(view):
    view("full_name: Li Wu")
    assert view("7,Li,Wu,3\n8,LI,open,4") == "7,#,#,3\n8,LI,open,4"
