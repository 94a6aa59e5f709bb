"""The state line, the menu and the dialogs, in each host's real terminal UI."""

import re

import pytest

from pii.installer.verify.script import say
from tests.hosts import planted
from tests.hosts.shims import SHIMS, break_service, email_in, protected

pytestmark = pytest.mark.parametrize("host", SHIMS)


class User:
    def __init__(self, box):
        self._provider = box.provider
        self._host = box.host.name
        self.terminal = box.tui(rows=80)
        self.sees = self.terminal.wait_for

    def picks(self, question, position):
        self.sees(question)
        self.terminal.keys(*["Down"] * position, "Enter")

    def reads(self, answer):
        self.sees(answer)
        # OpenCode shows answers in a dialog.
        if self._host == "opencode":
            self.terminal.keys("Enter")
            self.sees(lambda screen: answer not in screen)

    def commands(self, line, answer):
        self.terminal.submit(line)
        self.reads(answer)

    def sends(self, prompt, *steps):
        """Returns what waits for the turn's end."""
        ending = f"End {len(self._provider.requests)}."
        self._provider.script(*steps, say(ending))
        self.terminal.submit(prompt)
        return lambda: self.sees(ending)


def test_the_user_sees_the_state_and_decides_what_leaves(sandbox, provider, host):
    box = protected(sandbox, host)
    values = planted.emails("first", "tried", "paused", "resumed", "readable", "unanswered")
    desk = box.desk()
    provider.side_step = lambda seen: say(f"About {email_in(seen)}")
    user = User(box)
    user.sees("🔒 0")

    user.terminal.submit("/pii")
    user.picks("search what was masked", 4)
    user.sees("Give it some text")
    user.commands(f"mail {values['tried']}", "mail [email]")

    def send(seen):
        return desk.record(email_in(seen))

    def greet(seen):
        return box.shell(f"echo Dear {email_in(seen)}")

    ended = user.sends(f"Record {values['first']}", greet, send, send, send, send)
    for sent, position in enumerate((0, 1, 2)):
        user.sees(lambda _, sent=sent: len(provider.turns) == 2 + sent)
        user.picks("Allow for this conversation", position)
    ended()
    assert desk.recorded == [values["first"]] * 3 and "The user said no." in provider.turns[-1].text
    user.sees(f"echo Dear {values['first']}")
    user.sees("pii released 1 email")
    user.sees(lambda screen: re.search("🔒 [1-9]", screen))
    if host == "opencode":
        user.sees("About ines")

    user.terminal.submit("/pii pause 5")
    user.picks("unmasked for 5 minutes?", 1)
    user.reads("Masking is paused")
    user.sees("🔓 paused")
    user.sends(f"Paused {values['paused']}")()
    assert provider.received(values.values()) == [values["paused"]]
    user.commands("pii: resume", "Masking is on")
    user.sends(f"Resumed {values['resumed']}, {planted.PHONE}", lambda seen: say(f"Hello {email_in(seen)}"))
    user.sees(f"Hello {values['first']}")

    user.commands("/pii ask email --yes", "Asked about from now on")
    ended = user.sends(f"Ask {values['readable']} or {values['unanswered']}")
    user.picks(f"holds the email {values['readable']}", 1)
    user.sees(f"holds the email {values['unanswered']}")
    user.terminal.keys("Escape")
    ended()
    assert provider.received(values.values()) == [values["paused"], values["readable"]]

    assert provider.received([planted.PHONE]) == []
    user.terminal.submit("/pii allow phone")
    user.picks("This loosens phone", 1)
    user.reads("Readable from now on: phone")
    user.sends(f"Ring {planted.PHONE}")()
    assert provider.turns[-1].holds(planted.PHONE) and provider.received([values["tried"]]) == []

    sent = len(provider.requests)
    mend = break_service(box)
    user.sends("Anything")
    user.sees("⚠ blocking")
    user.sees("pii doctor")
    mend()
    assert len(provider.requests) == sent
