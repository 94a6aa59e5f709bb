"""The service's process: one for each installation, which listens before it loads anything heavy."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

from pii.core.system import paths
from pii.core.system.control import ControlSocket
from pii.core.system.crashes import report_uncaught
from pii.core.system.files import locked
from pii.core.system.launch import pii_command
from pii.core.system.processes import become, start_detached
from pii.service.port import GatewayPort

# If its pipe closes without a line, the service died, and a host may be in the middle of a turn.
_WATCHDOG = "import sys; sys.stdin.read() or __import__('subprocess').call(sys.argv[1:])"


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
        paths.service_pid().write_bytes(b"%d" % os.getpid())
        port = GatewayPort()
        control = ControlSocket()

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
        become(pii_command("service", "run"))
    # Threads that are still at work must not keep a stopped service alive.
    os._exit(0)


def _start_watchdog() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-I", "-S", "-c", _WATCHDOG, *pii_command("service", "start")]
    return start_detached(command, stdin=subprocess.PIPE)


if __name__ == "__main__":
    run_service(revive=True)
