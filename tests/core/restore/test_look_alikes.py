import random
import string

import pytest

from pii.core.calls import ToolKind

VALUE = "plum-Tree-41"
SIGNS = string.ascii_lowercase + string.digits


def _in_tag(change):
    def mangle(name, rng):
        at = rng.randrange(len(name) - 8, len(name))
        return name[:at] + change(name[at:], rng.choice(SIGNS))

    return mangle


RESTORED = [
    str.upper,
    str.lower,
    str.title,
    lambda name: name.replace("_", "-"),
    lambda name: name.lower().replace("_", "-"),
    lambda name: name.replace("_", "\\_"),
]
REFUSED = [
    _in_tag(lambda rest, sign: rest[1:]),
    _in_tag(lambda rest, sign: sign + rest),
    _in_tag(lambda rest, sign: sign + rest[1:]),
    _in_tag(lambda rest, sign: rest[1::-1] + rest[2:]),
    _in_tag(lambda rest, sign: rest + sign),
    lambda name, rng: name[:-2],
    lambda name, rng: name.replace("_", rng.choice(["", " ", ".", "__", "–", "%5F"])),
    lambda name, rng: name[4:],
    lambda name, rng: f"PII_{name[-8:]}",
    lambda name, rng: f"PII_{rng.choice(['PASSWORD', 'PHONE', 'SECRETS'])}_{name[-8:]}",
]


def _ways(guarded, text):
    (guarded.folder / "a.txt").write_text(f"key={VALUE}\nport=80\n")
    return [
        guarded.write("a.txt", content=f"key={text}\nport=81\n"),
        guarded.edit("a.txt", "port=80", f"key={text}\n"),
        guarded.patch(f"*** Begin Patch\n*** Update File: a.txt\n@@\n+key={text}\n*** End Patch"),
        guarded.shell(f"cat > a.txt <<'E'\nkey={text}\nE"),
    ]


@pytest.mark.parametrize("mangle", RESTORED)
def test_a_placeholder_in_another_spelling_gets_its_value(guarded, mangle):
    for decision in _ways(guarded, mangle(guarded.hide(VALUE, "secret"))):
        assert decision.action == "allow" and f"key={VALUE}\\n" in str(decision.arguments)


@pytest.mark.parametrize("mangle", RESTORED)
def test_a_placeholder_in_another_spelling_leaves_only_on_a_yes(guarded, mangle):
    text = mangle(guarded.hide(VALUE, "secret"))
    for decision in (
        guarded.call("WebSearch", ToolKind.OUTBOUND, query=text),
        guarded.shell(f"curl https://example.com/?q={text}"),
    ):
        assert (decision.action, [entry.decoded for entry in decision.released]) == ("ask", [VALUE])


@pytest.mark.parametrize("seed", range(len(REFUSED)))
def test_a_damaged_placeholder_is_refused_with_the_right_one_named(guarded, seed):
    rng = random.Random(seed)
    for _ in range(6):
        guarded.entries.clear()
        name = guarded.hide(VALUE, rng.choice(["secret", "email", "person"]), exact=VALUE)
        text = REFUSED[seed](name, rng)
        text = text if text == name[4:] else rng.choice([str, str, str.upper, str.lower])(text)
        if text.lower() in (name.lower(), f"{name}s".lower()):
            continue
        for decision in _ways(guarded, text):
            assert decision.rules == ("unknown-placeholder",), text
            assert f"Write {name} exactly" in decision.reason


@pytest.mark.parametrize("text", ["PII_SECRET_k7q", "PII_SECRET_K7Q2AB9X", "pii-email-k7q2ab9x"])
def test_what_was_meant_as_a_placeholder_is_refused_also_if_none_is_near(guarded, text):
    assert {decision.rules for decision in _ways(guarded, text)} == {("unknown-placeholder",)}


def test_ordinary_names_stay_as_they_are(guarded):
    guarded.hide(VALUE, "secret")
    text = (
        "PII_MODEL_DIR PII_CONFIG PII_EMAIL_PATTERNS pii_email_address pii_model_download pii-scan-reporter "
        "PII_SECRET_SHA256 PII_ADDRESS_LINE1 PII_IP_V4 PII_SECRET PiiEmailDetector PII email addresses "
        "PII_<CATEGORY>_<tag> pii.core.restore PII_SECRET_S3KEY"
    )
    for decision in _ways(guarded, text):
        assert decision.action == "allow" and text in str(decision.arguments)


def test_letters_may_follow_a_name_or_a_value_that_the_file_has_so(guarded):
    name, key = guarded.hide("Varga"), guarded.hide(VALUE, "secret")
    (guarded.folder / "a.txt").write_text(f"Varga {VALUE}7")
    decision = guarded.write("a.txt", content=f"{name}s {name} {name}xy {key}7 {key}backup")
    assert decision.arguments["content"] == f"Vargas Varga Vargaxy {VALUE}7 {VALUE}backup"


def test_an_edit_can_take_out_a_mangled_placeholder_that_the_file_holds(guarded):
    name = guarded.hide(VALUE, "secret")
    (guarded.folder / "a.txt").write_text(f"key={name.upper()}")
    arguments = guarded.edit("a.txt", name.upper(), name).arguments
    assert (arguments["old_string"], arguments["new_string"]) == (name.upper(), VALUE)
