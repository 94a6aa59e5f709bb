"""The real Codex behind the gateway."""

import base64
import io
import json
import os
import signal

import pytest
from PIL import Image, ImageDraw, ImageFont

from pii.core.placeholders import PLACEHOLDER
from pii.core.session.note import NOTE
from pii.core.trial import ScriptedCall
from pii.installer.verify.script import Reply, call, say
from tests.hosts import planted
from tests.waiting import eventually

DIALECTS = pytest.mark.parametrize("variants", [(), ("direct-tools",)], ids=["code-mode", "direct-tools"])


def script(source):
    return call("exec", source)


def collaborate(tool, **arguments):
    return Reply(calls=(ScriptedCall(tool, arguments, namespace="collaboration"),))


def by_agent(main, subagent):
    """Steps for two agents whose requests come in any order."""
    queues = {False: iter(main), True: iter(subagent)}

    def step(seen):
        reply = next(queues["x-openai-subagent" in seen.headers])
        return reply(seen) if callable(reply) else reply

    return [step] * (len(main) + len(subagent))


def picture_of(box, name, text):
    picture = Image.new("RGB", (900, 90), "white")
    ImageDraw.Draw(picture).text((20, 20), text, "black", ImageFont.load_default(36))
    picture.save(box.project / name)
    return picture


def pictures_in(request):
    parts = (part for item in request.history for part in item.get("content") or item.get("output") or ())
    urls = [part["image_url"] for part in parts if isinstance(part, dict) and part["type"] == "input_image"]
    return list(map(opened, urls))


def opened(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")


def redraw(path):
    arguments = {"prompt": "Make it blue.", "referenced_image_paths": [str(path)]}
    return script(f"await tools.image_gen__imagegen({json.dumps(arguments)})")


def pictures_to_redraw(provider):
    edits = (request for request in provider.requests if request.endpoint.endswith("/images/edits"))
    return [opened(picture["image_url"]) for picture in next(edits).body["images"]]


def folder_in(seen):
    return seen.after("<cwd>").removesuffix("</cwd>")


@pytest.mark.tagger
@pytest.mark.parametrize("protected", [True, False])
def test_no_channel_carries_a_value_that_arrives_without_pii(sandbox, provider, protected):
    box = sandbox("codex", "chatgpt")
    values = planted.emails(
        *("prompt", "instructions", "skill", "remote", "command", "failure", "running", "patch"),
        *("mcp result", "mcp error", "mcp instructions", "subagent", "search", "image"),
    )
    box.put("AGENTS.md", f"Reports go to {values['instructions']}\n")
    box.put(f".agents/skills/{values['skill']}/SKILL.md", "---\nname: mail\ndescription: Mails.\n---\n")
    for name in ("command", "failure", "running", "subagent", "search", "image"):
        box.put(f"{name}.txt", f"{name} contact: {values[name]}\n")
    box.put(f"{values['patch']}/notes.txt", "one\n")
    box.put("ticket.txt", f"I am {planted.NAME} and I live at {planted.ADDRESS}. Call {planted.PHONE}.\n")
    box.put("key.txt", f"{planted.KEY}\n")
    box.git("remote", "add", "origin", f"https://git.example.com/{values['remote']}/shop.git")
    box.commit()
    desk = box.desk(values["mcp result"], values["mcp error"], instructions=values["mcp instructions"])
    if protected:
        box.configure('trusted_tools = ["webrun", "image_genimagegen"]\n')
        box.install()
    read = "const read = async cmd => (await tools.exec_command({cmd, login: false})).output.trim();"
    main = [
        box.shell("cat command.txt ticket.txt key.txt"),
        box.shell("cat failure.txt >&2; exit 3"),
        script('text(await tools.exec_command({cmd: "cat running.txt; sleep 9", yield_time_ms: 500}))'),
        script(
            f'{read} const path = await read("ls */notes.txt");'
            "await tools.apply_patch(`*** Begin Patch\\n*** Update File: ${path}\\n"
            "@@\\n-two\\n+3\\n*** End Patch`)"
        ),
        desk.lookup(),
        desk.broken(),
        script(f'{read} text(await tools.web__run({{search_query: [{{q: await read("cat search.txt")}}]}}))'),
        script(f'{read} await tools.image_gen__imagegen({{prompt: await read("cat image.txt")}})'),
        collaborate("spawn_agent", task_name="look", message="Read it."),
        collaborate("wait_agent"),
        lambda seen: Reply(f"Wrote to {seen.after('command contact: ')}.", input_tokens=10**6),
    ]
    subagent = [box.read("subagent.txt"), lambda seen: say(f"Found {seen.after('subagent contact: ')}")]

    finished = box.run(f"Answer {values['prompt']}", *by_agent(main, subagent))
    box.run("Go on", resume=True)

    assert f"Wrote to {values['command']}." in finished.stdout, finished.stderr
    assert any(request.compacts for request in provider.requests)
    assert {"/v1/alpha/search", "/v1/images/generations"} <= {one.endpoint for one in provider.requests}
    everything = [
        *values.values(),
        "Siobhan",
        "Faherty",
        "Larkspur",
        planted.USER,
        planted.PHONE,
        planted.KEY,
    ]
    assert provider.received(everything) == ([] if protected else everything)
    first = provider.turns[0]
    assert json.loads(first.headers["x-codex-turn-metadata"])["turn_started_at_unix_ms"] > 0
    tools, instructions, *_ = first.history
    assert not PLACEHOLDER.search(json.dumps([tools, instructions]))


@DIALECTS
def test_edits_land_exactly_and_history_keeps_its_bytes(sandbox, provider, variants):
    box = sandbox("codex", *variants)
    box.install()
    box.put(".gitignore", ".env*\n*.json\n")
    env = box.put("app/.env", f"DB_PASSWORD={planted.PASSWORD}\nPORT=80\n")
    settings = json.dumps({"password": planted.PASSWORD, "ratio": 1.5}, indent=3).replace("1.5", "1.50")
    box.put("settings.json", settings)

    def password(seen):
        return seen.placeholders("secret")[0]

    def count_in_the_folder(seen):
        command = f"grep -cF -- {password(seen)} .env > count.txt"
        arguments = {"cmd": command, "workdir": f"{folder_in(seen)}/app", "login": False}
        if variants:
            return call("exec_command", arguments)
        return script(f"text(await tools.exec_command({json.dumps(arguments)}))")

    finished = box.run(
        f"Move the port and tell {planted.EMAIL}",
        box.read("app/.env"),
        lambda seen: box.edit(
            "app/.env", f"DB_PASSWORD={password(seen)}\nPORT=80", f"DB_PASSWORD={password(seen)}\nPORT=81"
        ),
        lambda seen: box.write("copy.json", json.dumps({"password": password(seen)})),
        count_in_the_folder,
        box.write("app/.env", "DB_PASSWORD=PII_SECRET_00000000\n"),
        box.read("settings.json"),
        lambda seen: say(f"Told {seen.placeholders('email')[0]}, not nobody@fernpost.de.", thinking="Easy."),
    )
    box.pii("service", "stop")
    box.run("Again", resume=True)

    assert env.read_text() == f"DB_PASSWORD={planted.PASSWORD}\nPORT=81\n"
    assert json.loads((box.project / "copy.json").read_text()) == {"password": planted.PASSWORD}
    assert (box.project / "app/count.txt").read_text() == "1\n"
    assert f"Told {planted.EMAIL}, not nobody@fernpost.de." in finished.stdout
    assert '\n   "ratio": 1.50\n' in provider.turns[-1].text
    assert NOTE in provider.turns[-1].text
    assert "not nobody@fernpost.de" in provider.turns[-1].text
    histories = [turn.history for turn in provider.turns]
    for earlier, later in zip(histories, histories[1:], strict=False):
        assert as_the_model_reads(later[: len(earlier)]) == as_the_model_reads(earlier)
    assert provider.received([planted.PASSWORD, planted.EMAIL, planted.USER]) == []


def as_the_model_reads(history):
    """Codex leaves these out of what it loads from a transcript."""
    return [{key: item[key] for key in item if key != "status"} for item in history]


def test_a_name_that_is_a_word_stays_hidden_in_results_reports_and_summaries(sandbox, provider):
    box = sandbox("codex", "own-provider")
    box.install()
    box.put("people.csv", "id,first_name,email\n1,Will,w@fernpost.de\n")

    def name(seen):
        return seen.after("\n1,").partition(",")[0]

    def greet_slowly(seen):
        command = f"sleep 1; echo waving {name(seen)}"
        return script(f'text(await tools.exec_command({{cmd: "{command}", yield_time_ms: 250}}))')

    def poll(seen):
        running = seen.after("<command_sessions>running ").partition("<")[0]
        return script(f'text(await tools.write_stdin({{session_id: {running}, chars: ""}}))')

    main = [
        box.read("people.csv"),
        lambda seen: box.shell(f"echo greeting {name(seen)} now"),
        greet_slowly,
        poll,
        collaborate("spawn_agent", task_name="look", message="Who is it?"),
        collaborate("wait_agent"),
        lambda seen: Reply(f"I greeted {name(seen)} for you.", input_tokens=10**6),
    ]
    provider.side_step = lambda seen: say(f"We thanked {name(seen)}.")

    finished = box.run("Greet them", *by_agent(main, [lambda seen: say(f"I met {name(seen)}.")]))
    box.run("Go on", resume=True)

    assert "I greeted Will for you." in finished.stdout, finished.stderr
    hidden = ["1,", "greeting ", "waving ", "I met ", "I greeted ", "We thanked "]
    assert len(provider.received(f"{words}PII_PERSON_" for words in hidden)) == len(hidden)
    assert provider.received(f"{words}Will" for words in hidden) == []


def test_pictures_go_on_painted_over_from_every_channel(sandbox, provider):
    box = sandbox("codex", "chatgpt")
    box.install()
    original = picture_of(box, "card.png", "Write to ines.varga@fernpost.de today")
    printed = base64.b64encode((box.project / "card.png").read_bytes()).decode()

    box.run(
        "Look",
        script('const seen = await tools.view_image({path: "card.png"}); image(seen); text(seen)'),
        redraw(box.project / "card.png"),
        flags=["--image=card.png"],
    )

    last = provider.turns[-1]
    pictures = [*pictures_in(last), *pictures_to_redraw(provider)]
    assert [picture.tobytes() == original.tobytes() for picture in pictures] == [False] * 3
    assert "Write to PII_EMAIL_" in last.text
    assert provider.received(["ines.varga", printed[200:300]]) == []


def test_a_service_killed_in_mid_turn_comes_back_and_the_turn_goes_on(sandbox, provider):
    box = sandbox("codex")
    box.install()
    pid = int(box.pii("service", "start").stdout.split()[-1].strip(")."))

    def kill(seen):
        os.kill(pid, signal.SIGKILL)
        return say("Lost.")

    finished = box.run(
        f"Mail {planted.EMAIL}",
        kill,
        lambda seen: box.write("to.txt", f"{seen.placeholders('email')[0]}\n"),
        lambda seen: say(f"Mailed {seen.placeholders('email')[0]}."),
    )

    assert f"Mailed {planted.EMAIL}." in finished.stdout, finished.stderr
    assert (box.project / "to.txt").read_text() == f"{planted.EMAIL}\n"
    assert provider.received([planted.EMAIL]) == []


def test_nothing_is_sent_without_the_hooks_or_without_the_service(sandbox, provider):
    box = sandbox("codex")
    box.install()
    config = box.home / ".codex/config.toml"
    installed = config.read_text()
    prompt = f"Mail {planted.EMAIL}"

    assert "hooks did not run" in box.run(prompt, flags=["--disable", "hooks"]).stderr

    config.write_text(installed.replace("trusted_hash", "# trusted_hash"))
    assert "hooks did not run" in box.run(prompt).stderr

    config.write_text(installed.replace(':pre_tool_use:0:0"]', ':pre_tool_use:0:0"]\nenabled = false'))
    assert "UserPromptSubmit Blocked" in box.run(prompt).stderr

    config.write_text(installed)
    box.pii("service", "stop")
    lock = box.service_lock()
    lock.unlink()
    lock.mkdir()
    assert "UserPromptSubmit Blocked" in box.run(prompt).stderr
    assert provider.requests == []


def test_a_review_runs_and_shows_real_values(sandbox, provider):
    box = sandbox("codex")
    box.install()
    box.put("owner.txt", f"owner: {planted.EMAIL}\n")

    def report(seen):
        verdict = {"overall_correctness": "patch is correct", "overall_confidence_score": 1, "findings": []}
        return say(json.dumps({**verdict, "overall_explanation": f"Ask {seen.after('owner: ')}"}))

    provider.script(box.read("owner.txt"), report)
    finished = box.execute(["codex", "exec", "review", "--uncommitted"])

    assert f"Ask {planted.EMAIL}" in finished.stdout, finished.stderr
    assert provider.received([planted.EMAIL]) == []


def test_a_name_that_is_a_word_stays_hidden_in_a_recap_and_a_new_title(sandbox, provider):
    box = sandbox("codex")
    box.install()
    box.put("people.csv", "id,first_name,email\n1,Will,w@fernpost.de\n")
    provider.script(box.read("people.csv"), lambda seen: say(f"I greeted {seen.placeholders('person')[-1]}."))
    terminal = box.tui()
    terminal.submit("Greet the customer")
    terminal.wait_for("pii 🔒")
    for command in ("/recap", "/rename"):
        sent = len(provider.requests)
        terminal.submit(command)
        eventually(lambda sent=sent: any(one.holds("I greeted") for one in provider.requests[sent:]))
    assert provider.received(["greeted Will"]) == []
