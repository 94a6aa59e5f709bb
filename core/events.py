"""What an adapter answers when its host calls a hook, or sends a request through the gateway."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from pii.core.errors import PiiError
from pii.core.placeholders import Entry
from pii.core.session.session import Session
from pii.core.session.sessions import Sessions
from pii.core.store.routes import Routes

if TYPE_CHECKING:
    import httpx

Send = Callable[["httpx.AsyncClient", "httpx.Request"], Awaitable["httpx.Response"]]
Output = Mapping[str, Any] | None
"""What a hook prints, if anything."""


@dataclass(frozen=True, repr=False)
class Hook:
    event: str
    payload: Mapping[str, Any]
    environment: Mapping[str, str]
    direct: bool
    """Whether the host was installed with `--no-gateway`."""
    gateway: Callable[[], Routes]
    """The routes, after making sure that this service holds their port."""


class Handled(PiiError):
    """Stops a prompt that was meant for pii, and shows the answer."""

    def __init__(self, answer: str) -> None:
        super().__init__(answer, "")


@dataclass(frozen=True, repr=False)
class ProviderRequest:
    path: str
    headers: Mapping[str, str]
    """With names in lower case."""
    body: Any


class Settled(NamedTuple):
    """The tool call that the host gets in place of the model's."""

    name: str
    arguments: Mapping[str, Any]
    refusal: str = ""
    """If not empty, what the model gets as the call's result."""


async def send_as_usual(client: "httpx.AsyncClient", request: "httpx.Request") -> "httpx.Response":
    # Given a redirect, the host would send its own, unmasked request to the new address.
    return await client.send(request, stream=True, follow_redirects=True)


@dataclass(frozen=True, repr=False)
class Exchange:
    """How the gateway treats one request and its reply."""

    session: Session
    shows_text: bool = True
    """False for a summary or a subagent's report, which returns to a model inside another block."""
    shows_words: bool = True
    """False for text that does both. Ordinary words stay hidden there: nothing would mask them again."""
    released: tuple[Entry, ...] = ()
    """Values that the user let this one request carry."""
    verbatim: tuple[str, ...] = ()
    """Strings that the model wrote and the guard passed, such as a search query. They go as they are."""
    boilerplate: tuple[str, ...] = ()
    """Phrases of the host's own that a detector would mask, such as an example with a name in it."""
    retells: bool = False
    """Whether it quotes the conversation as one text, where any part may repeat a restored word."""
    settle: Callable[[str, str, Mapping[str, Any]], Settled] | None = None
    """Takes a tool call's id, name and arguments. Without it, calls keep their placeholders."""
    default_url: str = ""
    """Where the request goes if the user has no base URL, when its format does not tell."""
    send: Send = send_as_usual
    """Sends the masked request, for which a provider may first have to be asked where to."""


class Events(Protocol):
    def on_hook(self, hook: Hook, sessions: Sessions) -> Output:
        """To block, raise: the hook then exits 2 with the reason."""

    def on_request(self, request: ProviderRequest, sessions: Sessions) -> Exchange | None:
        """None for a request that is not the host's own, such as one from a script that it started."""
