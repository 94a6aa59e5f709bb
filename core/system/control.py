"""The service's end of the connection that only its owner can use. `cli/hook_client.py` has the other end.

It is a Unix socket in the private data folder. Where there can be none, it is a loopback port, and a file in
that folder holds `PORT PASSWORD PROOF`. Every request carries the password. The first one on a connection
carries nothing else, and its answer must hold the proof: any user can take the port of a service that died.
"""

import secrets
import socket
import sys

from pii.core.system import paths
from pii.core.system.files import change_stamp, delete, private_dir, write_atomically

BACKLOG = 512


def listen_on_loopback(port: int) -> socket.socket:
    listener = socket.create_server(("127.0.0.1", port), backlog=BACKLOG)
    # Connections inherit it. Without it, the end of each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class ControlSocket:
    def __init__(self) -> None:
        self.file = private_dir(paths.data_dir()) / paths.socket_file().name
        self.port: int | None = None
        self._password, self.proof = secrets.token_hex(16), secrets.token_hex(16)
        delete(self.file)
        if sys.platform != "win32" and self.file.suffix == ".sock":
            self.socket = socket.create_server(str(self.file), family=socket.AF_UNIX, backlog=BACKLOG)
        else:
            self.socket = listen_on_loopback(0)
            self.port = self.socket.getsockname()[1]
            write_atomically(self.file, f"{self.port} {self._password} {self.proof}".encode())
        self._stamp = change_stamp(self.file)

    @property
    def is_findable(self) -> bool:
        """False once the data folder was deleted, after which another service may have started."""
        return change_stamp(self.file) == self._stamp

    def admits(self, password: str) -> bool:
        return self.port is None or secrets.compare_digest(password.encode(), self._password.encode())
