"""Plays Claude Code and its provider around the gateway's masking, in this process."""

import json

from pii.adapters.claude_code.events import ClaudeCodeEvents
from pii.core.events import ProviderRequest
from pii.service.gateway.wire.anthropic import WIRE
from pii.service.gateway.wire.formats import Outgoing, mask_request
from pii.service.gateway.wire.reply_text import ReplyText


def sent_for(sessions, headers, body, recipient="provider"):
    """The exchange, and the messages that the provider gets."""
    exchange = ClaudeCodeEvents().on_request(ProviderRequest("/v1/messages", headers, body), sessions)
    return exchange, mask_request(exchange.session, WIRE, Outgoing(body, {}), exchange, recipient).body[
        "messages"
    ]


class Talk:
    def __init__(self, sessions, name):
        self.sessions, self.name = sessions, name
        self.messages, self.sent = [], []

    def send(self, content):
        self.messages.append({"role": "user", "content": content})
        body = {
            "system": "Working directory: /srv/shop",
            "tools": [{"name": "Bash"}],
            "messages": self.messages,
        }
        self.exchange, sent = sent_for(self.sessions, {"x-claude-code-session-id": self.name}, body)
        self.sent.append(sent)
        return sent[-1]["content"]

    def reply(self, text, interrupted=False):
        run = ReplyText(self.exchange)
        self._keep([{"type": "text", "text": run.feed(text) if interrupted else run.whole(text)}])

    def echo(self, text):
        """The model has the shell print the text, and gets the result."""
        call_id = f"call_{self.name}_{len(self.sent)}"
        call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": f"echo {text}"}}
        self._keep(WIRE.replies(self.exchange).whole({"content": [call]})["content"])
        printed = self.messages[-1]["content"][0]["input"]["command"].removeprefix("echo ")
        self.send([{"type": "tool_result", "tool_use_id": call_id, "content": printed}])

    def ask_for_a_title(self):
        """A side request quotes the conversation as one text."""
        body = {"messages": [{"role": "user", "content": f"Name this: {json.dumps(self.messages)}"}]}
        return sent_for(self.sessions, {"x-claude-code-session-id": self.name}, body)[1]

    def _keep(self, content):
        self.messages.append({"role": "assistant", "content": content})
