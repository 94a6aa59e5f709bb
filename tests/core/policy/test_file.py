import pytest

from pii.core.errors import PiiError
from pii.core.policy.file import read_table


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"preset = ", "not valid TOML"),
        (b"# Gr\xfc\xdfe", "not UTF-8"),
        (b'presett = "all"', "Did you mean `preset`"),
        (b'preset = "al"', "Did you mean `all`"),
        (b'never_mask = "Tern"', "list of non-empty strings"),
        (b'never_mask = [""]', "list of non-empty strings"),
        (b'always_mask_patterns = ["a", "(?<=Tern)"]', "Pattern 2"),
        (b'categories = "email"', "must be a table"),
        (b'categories.emial = "off"', "Did you mean `email`"),
        (b'rules.tamper = "deny"', "block, off"),
        (b'log = "false"', "true or false"),
        (b"threshold = true", "from 0 to 1"),
        (b"thresholds.email = 50", "from 0 to 1"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_without_a_value(home, content, words):
    (home / "config.toml").write_bytes(content)
    with pytest.raises(PiiError, match=words) as raised:
        read_table(home / "config.toml")
    assert "config.toml" in str(raised.value) and "Tern" not in str(raised.value)
