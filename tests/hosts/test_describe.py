import pytest

from tests.hosts.sandbox import HOSTS


@pytest.mark.parametrize(
    "host", [pytest.param(it, marks=[pytest.mark.tagger] * (it == "codex")) for it in HOSTS]
)
def test_the_agent_gets_an_answer_and_can_use_a_part(sandbox, provider, host):
    box = sandbox(host)
    box.put("people.csv", "id,email\n1,Marit@fernpost.de\n2,ines@fernpost.de\n")
    box.install()
    if host == "codex":
        # Its default sandbox, which also closes the control socket.
        config = box.home / ".codex/config.toml"
        config.write_text(config.read_text().replace("network_access = true", "network_access = false"))

    box.run(
        "Which domain do they share?",
        box.read("people.csv"),
        lambda seen: box.shell(f"echo {' '.join(seen.placeholders('email'))} | pii describe | head -20"),
        lambda seen: box.shell(f"echo {seen.placeholders('domain')[0]} > domain.txt"),
    )

    first, second = provider.turns[1].placeholders("email")
    assert provider.turns[2].holds(f"ignoring case and accents  {second} | {first}")
    assert (box.project / "domain.txt").read_text() == "fernpost.de\n"
    assert provider.received(["fernpost", "Marit", "[?PII_"]) == []
