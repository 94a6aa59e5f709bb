"""A client of Anthropic Messages that keeps its history, as a host does."""

from pii.installer.verify.script import say

TOOLS = [{"name": "Read", "input_schema": {"type": "object"}}]


class Client:
    def __init__(self, http, provider, name="talk", messages=()):
        self.http, self.provider, self.name = http, provider, name
        self.messages, self.system = list(messages), "Working directory: /srv/shop"

    def post(self, **more):
        body = {
            "model": "m",
            "max_tokens": 9,
            "system": self.system,
            "tools": TOOLS,
            "messages": self.messages,
        }
        return self.http.post(
            "/v1/messages", json=body | more, headers={"x-claude-code-session-id": self.name}
        )

    def say(self, content, step=None, **more):
        """Returns the message as the provider got it."""
        self.provider.script(step or say(f"Reply {len(self.messages)}."))
        self.messages.append({"role": "user", "content": content})
        answer = self.post(**more)
        self.provider.raise_error()
        self.messages.append({"role": "assistant", "content": answer.raise_for_status().json()["content"]})
        return self.provider.requests[-1].history[-1]["content"]

    @property
    def sent(self):
        return self.provider.requests[-1].text

    @property
    def thoughts_sent(self):
        return self.provider.requests[-1].raw.count(b'"signature"')
