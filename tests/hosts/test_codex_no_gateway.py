"""The real Codex with `--no-gateway`."""

from pii.adapters.codex.coverage import WITHOUT_GATEWAY
from pii.core.session.note import NOTE
from pii.installer.verify.script import call, say
from tests.hosts import planted
from tests.hosts.test_codex import picture_of, pictures_in, pictures_to_redraw, redraw

COVERED = ("prompt", "command", "failure", "mcp result")
UNCOVERED = {
    "AGENTS.md, the skill list and MCP server instructions": ("instructions", "skill", "mcp instructions"),
    "the working folder and the git remote": ("remote",),
    "MCP errors, failed patches and output of commands that are still running": (
        "mcp error",
        "patch",
        "running",
    ),
    "output of !commands": ("shell",),
    # The second test shows these.
    "pictures attached to a prompt": (),
    "web search and image generation": (),
}


def test_the_stated_coverage_is_what_codex_does(sandbox, provider):
    box = sandbox("codex")
    uncovered = [channel for channels in UNCOVERED.values() for channel in channels]
    values = planted.emails(*COVERED, *uncovered)
    box.put("AGENTS.md", f"Reports go to {values['instructions']}\n")
    box.put(f".agents/skills/{values['skill']}/SKILL.md", "---\nname: mail\ndescription: Mails.\n---\n")
    for name in ("command", "failure", "running", "shell", "patch"):
        box.put(f"{name}.txt", f"{name} contact: {values[name]}\n")
    box.put(".gitignore", ".env\n")
    env = box.put(".env", f"DB_PASSWORD={planted.PASSWORD}\nPORT=80\n")
    box.git("remote", "add", "origin", f"https://git.example.com/{values['remote']}/shop.git")
    picture_of(box, "viewed.png", "Write to tomas.okoro@fernpost.de today")
    box.commit()
    desk = box.desk(values["mcp result"], values["mcp error"], instructions=values["mcp instructions"])
    box.install("--no-gateway")

    def edit(seen):
        line = f"DB_PASSWORD={seen.placeholders('secret')[0]}"
        return box.edit(env, f"{line}\nPORT=80", f"{line}\nPORT=81")

    def fail_a_patch(seen):
        return box.edit("command.txt", f"no line holds {seen.after('patch contact: ')}", "new")

    provider.side_step = say('{"title": "Errands"}')
    provider.script(
        box.shell("pwd"),
        box.shell("cat command.txt patch.txt .env"),
        box.shell("cat failure.txt >&2; exit 3"),
        edit,
        fail_a_patch,
        call("exec", 'text(await tools.exec_command({cmd: "cat running.txt; sleep 9", yield_time_ms: 500}))'),
        call("exec", 'image(await tools.view_image({path: "viewed.png"}))'),
        desk.lookup(),
        desk.broken(),
        lambda seen: say(f"Wrote to {seen.after('command contact: ')}."),
    )
    terminal = box.tui(rows=200)
    terminal.submit(f"Answer {values['prompt']}")
    offer = terminal.wait_for("Answer PII_EMAIL_").partition("Answer PII_EMAIL_")[2].split()[0]
    assert provider.turns == []
    terminal.submit("!cat shell.txt")
    terminal.wait_for("You ran")
    terminal.submit(f"Answer PII_EMAIL_{offer}")
    terminal.wait_for(f"Wrote to {values['command']}.")
    last = provider.turns[-1]

    assert tuple(UNCOVERED) == WITHOUT_GATEWAY.uncovered
    assert [name for name, value in values.items() if provider.received([value])] == uncovered
    assert env.read_text() == f"DB_PASSWORD={planted.PASSWORD}\nPORT=81\n"
    assert f'"output":"{box.project}\\n"' in last.text
    assert NOTE in last.text
    assert (pictures_in(last), last.holds("Write to PII_EMAIL_")) == ([], True)


def test_attached_pictures_and_the_requests_of_tools_are_not_covered(sandbox, provider):
    box = sandbox("codex", "chatgpt")
    box.git("remote", "add", "origin", f"https://git.example.com/{planted.EMAIL}/shop.git")
    original = picture_of(box, "card.png", "Write to ines.varga@fernpost.de today")
    box.install("--no-gateway")

    search = call("exec", 'await tools.web__run({search_query: [{q: "weather"}]})')
    box.run("Look", search, redraw(box.project / "card.png"), flags=["--image=card.png"])

    pictures = [*pictures_in(provider.turns[0]), *pictures_to_redraw(provider)]
    assert [picture.tobytes() for picture in pictures] == [original.tobytes()] * 2
    assert next(one for one in provider.requests if one.endpoint.endswith("/search")).holds(planted.EMAIL)
