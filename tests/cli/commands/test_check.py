import json
import random
import string
import subprocess

import pytest


@pytest.fixture
def token():
    return "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


@pytest.fixture
def project(home):
    (home / "project").mkdir()
    return home / "project"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    "command, code, start",
    [("ls", 0, "allow"), ("git push", 1, "ask: [git-push]"), ("pii uninstall", 1, "block: [tamper]")],
)
def test_check_exits_with_1_for_a_command_that_would_be_stopped(pii, command, code, start):
    done = pii("check", "--command", command)
    assert done.returncode == code and done.stdout.startswith(start)


def test_check_finds_values_without_showing_them(pii, configure, token):
    configure()
    done = pii("check", "-", stdin=f"use {token}")
    assert done.returncode == 1 and done.stdout.startswith("4-44: secret") and token not in done.stdout
    assert pii("check", "nothing here").returncode == 0


@pytest.mark.parametrize("in_git", [True, False])
def test_scan_reads_every_encoding_and_honours_what_is_ignored(pii, configure, project, token, in_git):
    configure('allow_paths = ["fixtures"]')
    if in_git:
        git(project, "init")
    encodings = ["cp1252", "utf-16", "utf-16-be", "utf-32", "utf-8-sig"]
    for encoding in encodings:
        (project / f"{encoding}.txt").write_text(f"Grüße\n  {token}\n", encoding)
    (project / "fixtures").mkdir()
    for name in (".env", "fixtures/a.txt"):
        (project / name).write_text(token)
    (project / ".gitignore").write_text(".env")
    (project / "picture.png").write_bytes(random.Random(1).randbytes(4000))
    done = pii("scan", cwd=project)
    assert done.returncode == 1 and token not in done.stdout + done.stderr
    assert {line.split(" ")[0] for line in done.stdout.splitlines()} == {
        f"{name}.txt:2:3:" for name in encodings
    }


def test_scan_reports_other_categories_only_when_asked(pii, project):
    (project / "a b.txt").write_text("Write to ines.varga@fernpost.net")
    assert pii("scan", cwd=project).returncode == 0
    [finding] = json.loads(pii("scan", "--all", "--json", cwd=project).stdout)["findings"]
    assert (finding["path"], finding["line"], finding["category"]) == ("a b.txt", 1, "email")
    [run] = json.loads(pii("scan", "--category", "email", "--format", "sarif", cwd=project).stdout)["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.txt"


def test_scan_staged_judges_what_the_commit_adds(pii, project, token):
    git(project, "init")
    (project / "a.txt").write_text(token)
    git(project, "add", ".")
    (project / "a.txt").write_text("clean in the working tree")
    assert pii("scan", "--staged", cwd=project).returncode == 1
    git(project, "commit", "-m", "Start")
    (project / "a.txt").write_text(f"{token}\nmore")
    git(project, "add", ".")
    assert pii("scan", "--staged", cwd=project).returncode == 0


def test_scan_skips_the_paths_in_the_ignore_file(pii, project, token):
    for name in ("data/a.txt", "src/data/a.txt", "src/b.snap"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(token)
    (project / ".piiignore").write_text("# Invented\n/data\n*.snap\n")
    assert [line.partition(":")[0] for line in pii("scan", cwd=project).stdout.splitlines()] == [
        "src/data/a.txt"
    ]


def test_the_ignore_file_takes_exceptions(pii, project, token):
    for name in ("test.env", "prod.env"):
        (project / name).write_text(token)
    (project / ".piiignore").write_text("*.env\r\n!prod.env\r\n")
    assert pii("scan", cwd=project).stdout.startswith("prod.env:1:1")


def test_scan_of_many_files_misses_none(pii, project, token):
    for number in range(300):
        (project / f"{number}.txt").write_text(token)
    assert len(pii("scan", cwd=project).stdout.splitlines()) == 300


@pytest.mark.parametrize("arguments", [["missing.txt"], ["--staged"], ["--category", "emial"]])
def test_scan_exits_with_2_when_it_cannot_do_as_asked(pii, project, arguments):
    done = pii("scan", *arguments, cwd=project)
    assert done.returncode == 2 and "Traceback" not in done.stderr


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_scan_counts_lines_whatever_ends_them(pii, project, token, end):
    (project / "a.txt").write_bytes(end.join(["one", "", f"  {token} {token}", token]).encode())
    places = [line.split(" ")[0] for line in pii("scan", cwd=project).stdout.splitlines()]
    assert places == ["a.txt:3:3:", "a.txt:3:44:", "a.txt:4:1:"]
