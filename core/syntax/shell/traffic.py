"""What one command does on the network."""

from dataclasses import dataclass

from pii.core.syntax.urls import is_loopback

UPLOADS = "uploads a file"
COPIES = "copies files to another machine"
TUNNELS = "opens this machine to the outside"


@dataclass(frozen=True, repr=False)
class Traffic:
    hosts: tuple[str, ...]
    """A service's name stands in where the command does not name the host."""
    exposure: str = ""
    """How it gives data away whatever feeds it, in words that follow "This command"."""
    sends_input: bool = False
    sends_words: bool = True
    """Whether what a sub-command puts into its words is sent, and not only used to pick a target."""
    writes: bool = False
    """Whether the request changes something at the other end."""
    payload: tuple[str, ...] = ()
    """The addresses and bodies that it sends, without the headers that sign it in."""
    addresses: tuple[str, ...] = ()
    """Its `user@host` words."""
    files: tuple[str, ...] = ()
    """All the files that it uploads, where they are known."""

    @property
    def remote_hosts(self) -> list[str]:
        return [host for host in dict.fromkeys(self.hosts) if not is_loopback(host)]
