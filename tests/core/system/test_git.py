import pytest

from pii.core.errors import PiiError
from pii.core.system import git


@pytest.fixture
def folder(guarded):
    guarded.git("init")
    for name, text in {".gitignore": ".env", ".env": "", "a b.txt": "old\n" * 9, "kept.txt": "kept"}.items():
        (guarded.folder / name).write_text(text)
    guarded.git("add", ".")
    guarded.git("commit", "-m", "Start")
    return guarded.folder


def test_git_says_what_it_holds_and_would_commit(folder):
    names = (".env", "new.txt", ".git/config", "../outside.txt")
    assert [git.would_commit(folder / name) for name in names] == [False, True, False, False]
    assert [git.committed_text(folder / name) for name in ("kept.txt", ".env")] == ["kept", ""]
    assert folder / "a b.txt" in git.listed_files(folder)


def test_a_change_gives_the_old_and_new_text_staged_or_not(folder, guarded):
    guarded.git("mv", "a b.txt", "c.txt")
    (folder / "kept.txt").write_text("new")
    staged = git.revisions(folder, "diff", "--cached")
    assert list(git.texts(folder, staged)) == [(folder / "c.txt", "old\n" * 9, "old\n" * 9)]
    assert list(git.texts(folder, git.revisions(folder, "diff"))) == [(folder / "kept.txt", "kept", "new")]


def test_a_failure_of_git_is_an_error_and_not_an_empty_answer(folder):
    with pytest.raises(PiiError, match="could not list"):
        git.revisions(folder, "diff", "no-such-branch")
    with pytest.raises(PiiError, match="git fsck"):
        list(git.texts(folder, [git.Revision(folder / "a", new_blob="1" * 40)]))
