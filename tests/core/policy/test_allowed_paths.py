import pytest

from pii.core.errors import PiiError
from pii.core.policy.allowed_paths import is_allowed


@pytest.fixture
def repository(home):
    folder = home / "tests" / "[a] #shop*"
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").touch()
    (folder / "fixtures").mkdir()
    return folder


@pytest.mark.parametrize(
    ("patterns", "allowed", "refused"),
    [
        (["tests"], "app/tests/a.txt", "a.txt"),
        (["tests/fixtures"], "app/tests/fixtures/a/b.txt", "tests/fixtures.txt"),
        (["./fixtures/"], "fixtures", "fixtures/../a.txt"),
        (["*.env", "!prod.env"], "deploy/test.env", "deploy/prod.env"),
        (["fixtures", "!fixtures/real"], "fixtures/a.csv", "fixtures/real/a.csv"),
        (["!a.env", "*.env"], "a.env", "a.txt"),
        (["data/*.csv"], "data/a.csv", "data/real/a.csv"),
        (["data/**/*.csv"], "data/a.csv", "a.csv"),
        (["~/samples", "!~/samples/real"], "../../samples/a", "../../samples/real"),
    ],
)
def test_patterns_follow_gitignore_within_the_repository(repository, patterns, allowed, refused):
    assert is_allowed(repository / allowed, patterns)
    assert not is_allowed(repository / refused, patterns)


def test_a_bad_pattern_is_named(repository):
    with pytest.raises(PiiError, match="allow_paths"):
        is_allowed(repository / "a", ["!"])
