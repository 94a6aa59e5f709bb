import random
import string

import pytest

from pii.core.policy import Policy
from pii.core.scan.rule_values import RuleValues

SECRET = "plum-Tree-41"


@pytest.fixture
def repo(guarded):
    guarded.git("init", "--initial-branch=main")
    (guarded.folder / ".gitignore").write_text(".env\n")
    (guarded.folder / "app.txt").write_text("one\n")
    guarded.git("add", ".")
    guarded.git("commit", "-m", "Start")
    guarded.secret = guarded.hide(SECRET, "secret")
    return guarded


def stops(decision):
    return (
        decision.action == "block"
        and decision.rules[0] in ("git-secret", "git-push")
        and SECRET not in decision.reason
    )


def test_a_secret_goes_into_ignored_files_only(repo):
    (repo.folder / ".env").write_text(SECRET)
    for decision in (
        repo.write("app.txt", content=repo.secret),
        repo.write("new/raw.txt", content=SECRET),
        repo.patch(f"*** Update File: app.txt\n@@\n-one\n+{repo.secret}\n"),
        repo.shell(f"echo {repo.secret} | tee -a app.txt"),
        repo.shell(f"sed -i 's/one/{repo.secret}/' app.txt"),
        repo.shell("cp .env settings.txt"),
        repo.shell("cat .env >> app.txt"),
    ):
        assert stops(decision) and "ignores" in decision.reason and "`.gitignore`" in decision.reason
    assert repo.write("sub/.env", content=repo.secret).action == "allow"
    assert repo.write("../outside.txt", content=repo.secret).action == "allow"
    assert repo.write("app.txt", Policy(allow_paths=("*.txt",)), content=repo.secret).action == "allow"


def test_an_allowed_folder_name_above_the_repository_allows_nothing(repo):
    assert stops(repo.write("app.txt", Policy(allow_paths=(repo.folder.name,)), content=repo.secret))


def test_a_file_may_keep_or_lose_a_secret_that_it_holds(repo):
    (repo.folder / "app.txt").write_text(SECRET)
    assert repo.write("app.txt", content=f"{repo.secret}\nmore").action == "allow"
    assert repo.shell(f"sed -i 's/{repo.secret}/gone/' app.txt other.txt").action == "allow"


def test_a_password_that_the_model_made_up_may_go_into_a_test(repo):
    repo.find = RuleValues(Policy()).find
    assert repo.find('password = "Vq7mottle2"')
    assert repo.write("test_login.py", content='password = "Vq7mottle2"').action == "allow"
    key = "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
    assert stops(repo.write("test_login.py", content=f'password = "{key}"'))


def test_an_agents_config_gets_no_secret_even_outside_git(guarded, home):
    assert stops(guarded.write(home / ".mcp.json", content=guarded.hide(SECRET, "secret")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_commit_is_judged_by_what_it_would_carry(repo, encoding):
    (repo.folder / "new ü.txt").write_text(f"key {SECRET}\n", encoding)
    assert repo.shell("git commit -am x").action == "allow"
    assert repo.shell("git add app.txt && git commit -m x").action == "allow"
    assert stops(repo.shell("git add -A && git commit -m x"))
    repo.git("add", ".")
    assert stops(repo.shell("cd / && git -C ~/project commit -m x"))
    (repo.folder / "new ü.txt").write_text("clean\n")
    assert stops(repo.shell("git commit -m x"))
    assert repo.shell("git add . && git commit -m x").action == "allow"


def test_an_ignored_file_cannot_be_forced_in_nor_a_message_hold_a_secret(repo):
    (repo.folder / ".env").write_text(SECRET)
    assert stops(repo.shell("git add -f .env"))
    assert stops(repo.shell(f"git commit -m 'Use {repo.secret}'"))


def test_a_push_is_stopped_for_a_secret_in_any_unpushed_commit(repo):
    assert repo.shell("git push").rules == ("git-push",)
    for text in (SECRET, "gone"):
        (repo.folder / "app.txt").write_text(text)
        repo.git("commit", "-am", "Change")
    assert stops(repo.shell("git push origin main"))
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert repo.shell("git push").action == "ask"


def test_the_users_alias_for_a_push_is_a_push(repo):
    repo.git("config", "alias.ship", "push origin")
    assert repo.shell("git ship").rules == ("git-push",)
