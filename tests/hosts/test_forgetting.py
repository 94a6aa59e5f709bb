"""A host stores replies and calls with their real values, and sends them again on every turn."""

from pii.installer.verify.script import say

VALUES = ["1984-03-17", "sunshine", "ines@fernpost.de"]


def placeholders(seen):
    return " ".join(seen.placeholders(category)[-1] for category in ("birthdate", "secret", "email"))


def test_forgetting_and_a_lost_cache_unmask_nothing(box, provider):
    box.install()
    box.put(".gitignore", "out.txt\n")
    first = box.run(
        "date_of_birth: {}\nDB_PASSWORD={}\nmail: {}".format(*VALUES),
        lambda seen: box.shell(f"echo {placeholders(seen)} | tee out.txt"),
        lambda seen: say(f"I used {placeholders(seen)}."),
    )
    assert (box.project / "out.txt").read_text().split() == VALUES, first.stderr
    for names in (["email"], ["sunshine", "birthdate"]):
        assert box.pii("vault", "forget", *names, "--yes").stdout == f"Erased {len(names)}.\n"
        for file in list(box.home.rglob("pii/cache.db*")):
            file.unlink()
        box.run("Go on.", say("Fine."), resume=True)

    last = provider.turns[-1]
    assert (len(provider.turns), f"I used {placeholders(last)}." in last.text) == (4, True)
    assert provider.received(VALUES) == []
    masked_headers = {
        name for seen in provider.requests for name, text in seen.headers.items() if "PII_" in text
    }
    assert masked_headers <= {"x-codex-turn-metadata"}
