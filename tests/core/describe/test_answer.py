import random
import re
import string

import pytest

from pii.core.calls import ToolCall, ToolKind
from pii.core.describe.comparing import ORDER_BITS
from pii.core.mask.masker import Block
from pii.core.placeholders import PLACEHOLDER, UNANSWERED
from pii.core.session import calls
from pii.core.store.vault import Meaning

KEY = "sk_live_" + "".join(random.Random(5).choices(string.ascii_letters + string.digits, k=24))


@pytest.fixture
def hide(session):
    def issue(category, *values):
        issued = session.stores.vault.issue({value: Meaning(category, value) for value in values})
        return [issued[value] for value in values]

    return issue


def shown(session, names):
    return session.show(session.describe(names))


VALUES = [
    (
        "email",
        "Ines.Varga@Fernpost.de",
        "; valid; mailbox Ines.Varga; domain fernpost.de; in lower case ines.",
    ),
    ("email", "ines..varga@fernpost.de", "not valid, as a dot is doubled"),
    ("email", "ines@fernpost", "not valid, as the domain has no ending"),
    ("email", "ines@fernpost,de", "a sign that no address may have"),
    ("email", "ines\u200b@fernpost.de", "zero width space"),
    ("email", "ines@fernpost.de ", "has stray spaces"),
    ("phone", "+44 7911 284516", "shaped +## #### ######; valid; without separators +447911284516"),
    ("phone", "+44 7911 2845", "not valid"),
    ("phone", "+999 7911 284516", "no known country code"),
    ("phone", "(212) 383-3636", "10 digits and no country code"),
    ("account", "DE89 3704 0044 0532 0130 01", "not valid as an iban, as its checksum is wrong"),
    ("account", "4111 1111 1111 1111", "; valid as a payment card"),
    ("account", "DE89 3704 0044 0532 0130 00", "last four digits 3000"),
    ("account", "666-11-7076", "not valid as an ssn"),
    ("account", "K-99120", "shaped X-#####; validity unknown"),
    ("ip", "81.2.69.142", "valid, version 4; subnet 81.2.69.0/24; subnet 81.2.0.0/16"),
    ("ip", "2a02:810d:4b:7::5", "subnet 2a02:810d:4b:7::/64"),
    ("ip", "81.2.69.342", "not valid"),
    ("birthdate", "17.03.1984", "shaped ##.##.####; valid, read day first; in iso form 1984-03-17"),
    ("birthdate", "1984-02-30", "no day of the calendar"),
    ("birthdate", "2984-02-03", "in the future"),
    ("mac", "3C:22:FB:19:7A:0E", "valid as a mac; in lower case 3c:22"),
    ("person", "O'FAHERTY", "upper case, signs; its signs are apostrophe; in lower case o'faherty; capit"),
    ("person", "Ines Varga", "word Ines; word Varga"),
    ("person", "山田", "has caseless letters, non-ascii"),
]


@pytest.mark.parametrize(("category", "value", "said"), VALUES)
def test_a_value_is_described_and_its_parts_restore(session, hide, category, value, said):
    assert said in shown(session, hide(category, value))
    answer = PLACEHOLDER.sub("", session.describe(hide(category, value))).lower()
    assert not any(piece in answer for piece in re.findall(r"[^\W_]{4,}", value.lower()))


@pytest.mark.parametrize("category", ["secret", "custom"])
def test_a_secret_has_only_length_classes_and_vendor(session, hide, category):
    names = hide(category, KEY, "ines@fernpost.de")
    first, second = session.describe(names).splitlines()
    assert re.fullmatch(r"\w+ is 32 characters; has [a-z, ]+; looks like a stripe[a-z ]+", first)
    assert second == f"{names[1]} is 16 characters; has lower case, signs"


def test_several_values_are_compared(session, hide):
    emails = hide("email", "tomas@larkmail.de", "Ines@Fernpost.de", "ines@fernpost.de", "a.b@fernpost.de")
    addresses = hide("ip", "81.2.69.142", "81.2.69.14", "81.26.9.14")
    days = hide("birthdate", "17.03.1984", "01.12.1990", "02.01.1979")
    assert shown(session, [*emails, *addresses, *days]).splitlines()[10:] == [
        "equal but for case  Ines@Fernpost.de | ines@fernpost.de",
        "same domain fernpost.de  Ines@Fernpost.de | ines@fernpost.de | a.b@fernpost.de",
        "same subnet 81.2.69.0/24  81.2.69.142 | 81.2.69.14",
        "same subnet 81.2.0.0/16  81.2.69.142 | 81.2.69.14",
        "in alphabetical order, ignoring case and accents  "
        "a.b@fernpost.de | Ines@Fernpost.de | ines@fernpost.de | tomas@larkmail.de",
        "in numeric order  81.2.69.14 | 81.2.69.142 | 81.26.9.14",
        "from the earliest  02.01.1979 | 17.03.1984 | 01.12.1990",
    ]
    assert "no order" in session.describe(hide("birthdate", "03/04/1984", "04/03/1984"))


def test_names_of_several_words_are_compared_whole(session, hide):
    first, last, upper = hide("person", "Zoë", "Varga", "ZOE")
    answer = shown(session, [f"{first} {last}", f"{last}, {first}", f"{upper} {last}"])
    assert "accents or punctuation  Zoë Varga | ZOE Varga" in answer
    assert "in another order  Zoë Varga | Varga, Zoë | ZOE Varga" in answer


def test_halving_the_range_stops_after_a_few_bits_in_any_spelling(session, hide):
    targets = hide("email", "marit@fernpost.de", "MARIT@fernpost.de")
    questions = [[targets[n % 2], *hide("email", f"{chr(97 + n)}@larkmail.de")] for n in range(20)]
    answered = ["no order" not in session.describe(question) for question in questions]
    assert answered == [True] * ORDER_BITS + [False] * (20 - ORDER_BITS)
    assert "no order" not in session.describe(questions[0])
    assert "no order" in session.describe(hide("email", *(f"u{n}@larkmail.de" for n in range(300))))


def test_a_value_that_the_model_wrote_is_compared_with_nothing(session, hide, home):
    command = {"command": "echo M@fernpost.de > probe.txt"}
    calls.decide(session, ToolCall("Bash", ToolKind.SHELL, command, home, "command"))
    target, chosen = session.describe(hide("email", "marit@fernpost.de", "m@fernpost.de")).splitlines()
    assert "domain" in target and "domain" not in chosen


def test_a_part_that_was_written_to_a_file_does_not_come_back_in_clear(session, hide):
    _, mailbox, domain = PLACEHOLDER.findall(session.describe(hide("email", "ottoline@fernpost.de")))
    assert session.mask_text("ottoline,fernpost.de,3") == f"{mailbox},{domain},3"


def test_an_unknown_placeholder_does_not_stop_the_others(session, hide):
    unknown, known = session.describe(["PII_EMAIL_00000000", *hide("person", "Ines")]).splitlines()
    assert "is not in the vault" in unknown and "4 characters" in known
    assert "in a script" in session.describe([f"PII_EMAIL_{n:08}" for n in range(2001)])


def test_a_question_from_a_sandbox_is_answered_once_on_its_way_to_the_model(sessions, session, hide):
    names = hide("email", "marit@fernpost.de", "ines@fernpost.de")
    printed = f"{UNANSWERED}{' | '.join(names)}]"
    assert (answer := session.mask_text(printed)) == session.describe(names)
    session.storage.by_model.append("marit@fernpost.de")
    assert session.mask_text(printed) == answer
    assert sessions.one_off().mask_text(printed) == printed


@pytest.mark.tagger
def test_the_answer_passes_through_masking_unchanged(sessions, configure, hide):
    configure("")
    session = sessions.session("codex", "with the tagger")
    names = [*(hide(category, value)[0] for category, value, _ in VALUES), *hide("secret", KEY)]
    for some in [names, *([name] for name in names)]:
        block = Block(session.describe(some), echoes=tuple(sorted(some)))
        assert session.mask([block])[block] == block.text
        assert block.text in session.mask_text(f'{{"output":"{UNANSWERED}{" | ".join(some)}]\\n"}}')
