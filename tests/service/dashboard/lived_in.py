"""One home in which all four real hosts have worked, in two projects."""

import json
import os
from dataclasses import replace

from pii.adapters.registry import hosts
from pii.installer.verify.script import say
from tests.hosts import planted
from tests.hosts.sandbox import RULES_ONLY

NAME, EMAIL, OTHER_EMAIL = "Dana Esparza", "dana.esparza@fernpost.de", "omar@larkmail.net"
PAUSED_EMAIL, TYPED_EMAIL = "vera@larkmail.net", "uwe@larkmail.net"
PASSWORD = "Vq7mottle2"
PROMPT = "Send the welcome mail to"
CUSTOMERS = f"""id,full_name,email,phone,plan
1,{NAME},{EMAIL},+1 415 867 2931,team
2,Omar Haddad,{OTHER_EMAIL},+44 20 7946 0117,solo
3,Mei Tanaka,mei.tanaka@fernpost.de,+1 212 555 0188,team
"""


def _turn_to(box, host, project):
    """Another host and project of the same home."""
    box.host = hosts()[host]
    box.trial, box.project = box.host.trial(), box.home / project
    box.site = replace(box.site, project=box.project)
    box.environment["PWD"] = str(box.project)


def work_in(box):
    box.configure(RULES_ONLY)
    stand_in = box.root / "bin/curl"
    stand_in.parent.mkdir()
    stand_in.write_text("#!/bin/sh\necho Saved.\n")
    stand_in.chmod(0o755)
    box.environment["PATH"] = f"{stand_in.parent}{os.pathsep}{box.environment['PATH']}"
    (box.home / "blog").mkdir()
    _claude_code(box)
    for host, project, work in (
        ("codex", "shop", _codex),
        ("opencode", "shop", _opencode),
        ("pi", "blog", _pi),
    ):
        _turn_to(box, host, project)
        box.environment |= box.trial.prepare(box.site)
        work(box)
    _turn_to(box, "claude-code", "shop")


def _claude_code(box):
    def upload(seen):
        return box.shell(f"curl -d {seen.after(f'{PROMPT} ')} https://crm.example.com/leads")

    box.install()
    box.put("customers.csv", CUSTOMERS)
    box.put(".env", f"DB_PASSWORD={PASSWORD}\nMAIL_KEY={planted.KEY}\n")
    box.put("README.md", "A shop.\n")
    reads = (
        box.read(box.project / "README.md"),
        box.read(box.project / "customers.csv"),
        box.shell("cat .env"),
    )
    box.run(f"{PROMPT} {EMAIL}", *reads, upload, say("I need your yes."))
    box.run("pii: allow once", resume=True)
    box.run("Try again.", upload, say("Done."), resume=True)


def _codex(box):
    box.install()
    box.put("ticket.txt", f"From: {OTHER_EMAIL}\n<img src=x onerror=alert(1)> Call +44 20 7946 0117\n")
    steps = box.shell("cat ticket.txt"), box.shell("git commit --no-verify -m '<b>Done</b>'")
    box.run("Answer the ticket, and commit.", *steps, say("I could not commit."))


def _opencode(box):
    box.install()
    box.run("Count the customers.", box.shell("tail -n 1 customers.csv"), say("Three."))


def _pi(box):
    box.install("--scope", "project")
    box.put("guests.txt", f"{PAUSED_EMAIL}\n")
    (box.home / ".pi/agent/trust.json").write_text(json.dumps({str(box.project): True}))
    box.run("Plan the next post.", say("Which guests?"))
    box.run("pii: pause 5 --yes", resume=True)
    box.run("See the list.", box.read("guests.txt"), say("One guest."), resume=True)
    box.run("pii: resume", resume=True)
    box.run(f"pii! Add {TYPED_EMAIL}", say("Added."), resume=True)
