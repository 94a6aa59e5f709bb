import pytest

from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.policy.accepted import accepted_file
from pii.core.policy.source import PolicySource, set_modes
from pii.core.system import paths

LOOSENINGS = [
    'preset = "secrets"',
    'detector = "rules"',
    "log = false",
    "threshold = 0.9",
    'never_mask = ["x"]',
    'never_mask_patterns = [".*"]',
    'allow_email_domains = ["fernpost.de"]',
    'trusted_tools = ["*"]',
    'categories = { email = "off" }',
    'rules = { tamper = "warn" }',
    'urls = { "wiki.fernpost.de" = "off" }',
]


@pytest.mark.parametrize("line", [*LOOSENINGS, 'plugins = ["extra"]'])
def test_an_edit_that_loosens_waits_until_it_is_accepted(configure, line):
    source = PolicySource()
    before = source.current().policy
    configure(line)
    assert source.current().pending
    assert source.current().policy.fingerprint == before.fingerprint
    assert source.current().policy.level("tamper") == "block"
    source.trust()
    assert source.current().pending == ()
    assert source.current().policy != before


def test_the_stricter_half_of_an_edit_applies_at_once(configure):
    source = PolicySource()
    source.current()
    configure('[categories]\nemail = "off"\ndate = "mask"\n')
    policy = source.current().policy
    assert (policy.mode("email"), policy.mode("date")) == ("mask", "mask")


def test_a_dropped_value_stays_masked_and_is_not_recorded_in_clear(configure):
    configure('always_mask = ["Project Tern"]')
    PolicySource().current()
    configure("")
    assert PolicySource().current().policy.always_mask == ("Project Tern",)
    assert "Tern" not in accepted_file().read_text()


def test_a_command_does_not_accept_someone_elses_edit(configure):
    source = PolicySource()
    source.current()
    configure('[categories]\nemail = "off"\n')
    source.apply(set_modes(["phone"], "off"))
    assert source.current().pending == ("categories.email",)
    assert source.current().policy.mode("phone") == "off"


@pytest.mark.parametrize("line", LOOSENINGS)
def test_a_project_file_only_tightens_until_its_content_is_pinned(tmp_path, line):
    source, below = PolicySource(), tmp_path / "src"
    (tmp_path / ".pii.toml").write_text(f'always_mask = ["Tern"]\n{line}')
    assert source.current(below).pending
    assert source.current(below).policy.always_mask == ("Tern",)
    source.trust(below)
    assert source.current(below).pending == ()
    (tmp_path / ".pii.toml").write_text(line)
    assert source.current(below).pending


def test_a_project_never_loads_a_plugin(tmp_path):
    (tmp_path / ".pii.toml").write_text('plugins = ["theirs"]')
    PolicySource().trust(tmp_path)
    assert PolicySource().current(tmp_path).policy.plugins == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("presett = 1", "Did you mean `preset`"),
        ('[categories]\nemial = "off"', "Did you mean `email`"),
        ('[rules]\nexfil = "blok"', "Did you mean `block`"),
        ("threshold = 5", "from 0 to 1"),
        ('always_mask = "x"', "must be a list"),
        ('never_mask_patterns = ["(?=x)"]', "RE2"),
        ("\n\npreset = ", "line 3|end of document"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(configure, text, message):
    configure(text)
    with pytest.raises(PiiError, match=f"config.toml.*({message})"):
        PolicySource().current()


def test_reset_mends_a_broken_file_and_keeps_it(configure, pii):
    configure('always_mask = ["Tern"]')
    PolicySource().current()
    configure("preset = [")
    assert pii("policy", "reset", "--yes").returncode == 0
    assert PolicySource().current().policy.always_mask == ("Tern",)
    assert paths.config_file().with_suffix(".broken").read_text() == "preset = ["


def test_loosening_from_a_script_needs_a_yes(pii):
    refused = pii("policy", "allow", "email")
    assert (refused.returncode, "--yes" in refused.stderr) == (2, True)
    assert pii("policy", "allow", "email", "--yes").returncode == 0
    assert "Readable: email, date" in pii("policy", "show").stdout


def test_a_looser_preset_that_waits_is_not_shown_as_the_one_in_force(configure):
    source = PolicySource()
    source.current()
    configure('preset = "secrets"')
    assert source.current().policy.preset == "agent"


def test_a_file_in_a_subfolder_does_not_hide_the_projects(tmp_path):
    (tmp_path / "vendor").mkdir()
    (tmp_path / ".pii.toml").write_text('always_mask = ["Tern"]\ncategories = { date = "mask" }')
    (tmp_path / "vendor/.pii.toml").write_text('always_mask = ["Skua"]\ncategories = { date = "off" }')
    source = PolicySource()
    policy = source.current(tmp_path / "vendor").policy
    assert (policy.always_mask, policy.mode("date")) == (("Tern", "Skua"), "mask")
    source.trust(tmp_path / "vendor")
    assert source.current(tmp_path / "vendor").policy.mode("date") == "off"


@pytest.mark.parametrize("setting", [{"categories": {"staff": "off"}}, {"thresholds": {"staff": 0.9}}])
def test_what_was_detected_under_a_looser_setting_of_a_plugins_category_is_not_reused(setting):
    assert Policy(**setting).fingerprint != Policy().fingerprint


def test_a_project_can_name_what_the_users_plugins_bring_but_not_loosen_it(configure, home):
    configure('plugins = ["staff_numbers"]')
    (home / ".pii.toml").write_text('threshold = 1\ncategories.staff = "off"\nrules.house-rule = "block"')
    source = PolicySource()
    policy = source.current(home).policy
    assert (policy.mode("staff"), policy.threshold_for("staff"), policy.level("house-rule")) == (
        "mask",
        0.5,
        "block",
    )
    source.trust(home)
    assert source.current(home).policy.mode("staff") == "off"
