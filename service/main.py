"""The service's process: one for each installation, which listens before it loads anything heavy."""

import gc
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

from pii.core.system import paths
from pii.core.system.crashes import report_uncaught
from pii.core.system.files import locked, private_dir
from pii.core.system.launch import pii_command
from pii.service.port import BACKLOG, GatewayPort

# If its pipe closes without a line, the service died, and a host may be in the middle of a turn.
_WATCHDOG = 'read -r _ || exec "$0" -P -m pii service start'


def run_service(revive: bool) -> None:
    """Returns only if another one is running. `revive` starts the service again if it is killed."""
    os.umask(0o077)
    report_uncaught()
    with ExitStack() as held:
        try:
            held.enter_context(locked(paths.service_lock(), wait=False))
        except TimeoutError:
            return
        # `pii service stop` reads it when the service does not answer.
        paths.service_pid().write_text(str(os.getpid()))
        port = GatewayPort()
        control = listen_for_control()

        from pii.service.server import Server

        server = Server(control, port)
        # A thread that scans a large text must hand over quickly to one that answers a hook.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.set_threshold(50_000)
        # The server raises a signal again once it has wound down, which would skip our own ending.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: server.stop())
        watchdog = _start_watchdog() if revive else None
        wants_restart = server.serve()
    if watchdog and not wants_restart:
        watchdog.communicate(b"\n")
    elif wants_restart and not watchdog:
        os.execv(sys.executable, pii_command("service", "run"))
    # Threads that are still at work must not keep a stopped service alive.
    os._exit(0)


def listen_for_control() -> socket.socket:
    path = private_dir(paths.socket_file().parent) / paths.socket_file().name
    path.unlink(missing_ok=True)
    return socket.create_server(str(path), family=socket.AF_UNIX, backlog=BACKLOG)


def _start_watchdog() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, sys.executable], stdin=subprocess.PIPE, start_new_session=True
    )


if __name__ == "__main__":
    run_service(revive=True)
