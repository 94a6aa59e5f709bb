"""Serves both sockets, and does the housekeeping between requests."""

import asyncio
import threading
import time
from pathlib import Path

import anyio.to_thread
from starlette.types import Receive, Scope, Send

import pii
from pii.core.system.control import ControlSocket
from pii.core.system.crashes import explain
from pii.core.system.files import change_stamp, delete
from pii.core.system.worker import IDLE_SECONDS
from pii.service.context import Context
from pii.service.control.app import Control
from pii.service.control.review_api import reopen_dashboard
from pii.service.gateway.app import Gateway
from pii.service.listener import quiet_server
from pii.service.port import GatewayPort

_TICK_SECONDS = 1
_DAY_SECONDS = 86400
# Every request that is being masked holds a thread, and a hook must always find a free one.
_THREADS = 256


class Server:
    def __init__(self, control: ControlSocket, port: GatewayPort) -> None:
        self._sockets = [control.socket, *filter(None, [port.socket])]
        self._control_socket = control
        self._context = Context(port, self.stop)
        self._control, self._gateway = Control(self._context, control), Gateway(self._context)
        self._in_flight = 0
        self._wants_restart = False
        self._server = quiet_server(self._dispatch)

    def serve(self) -> bool:
        """Returns whether the service should start again."""
        reopen_dashboard(self._context)
        threading.Thread(target=self._context.warm, daemon=True).start()
        try:
            # Not `asyncio.run`, which would wait for every thread that is still at work.
            asyncio.SelectorEventLoop().run_until_complete(self._run())
        finally:
            self._context.sessions.close()
            if self._control_socket.is_findable:
                delete(self._control_socket.file)
        return self._wants_restart

    async def _run(self) -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
        housekeeping = asyncio.ensure_future(self._keep_house())
        await self._server.serve(self._sockets)
        housekeeping.cancel()

    async def _dispatch(self, scope: Scope, receive: Receive, send: Send) -> None:
        from_gateway = (scope.get("server") or ("", None))[1] not in (None, self._control_socket.port)
        self._in_flight += 1
        try:
            await (self._gateway if from_gateway else self._control)(scope, receive, send)
        finally:
            self._in_flight -= 1

    def stop(self) -> None:
        self._server.should_exit = True

    async def _keep_house(self) -> None:
        sessions = self._context.sessions
        package = Path(pii.__file__)
        package_stamp, tidied = change_stamp(package), time.monotonic()
        while self._control_socket.is_findable:
            await asyncio.sleep(_TICK_SECONDS)
            now, last_used = time.monotonic(), self._context.last_used
            upgraded = change_stamp(package) not in (package_stamp, None)
            may_restart = not self._in_flight and not sessions.holds_unsaved_values
            if may_restart and (upgraded or self._context.port.needs_rebinding()):
                self._wants_restart = True
                break
            if (tidied < last_used < now - IDLE_SECONDS) or tidied < now - _DAY_SECONDS:
                tidied = now
                try:
                    await asyncio.to_thread(sessions.tidy)
                except Exception as error:  # The next round must still notice an upgrade.
                    explain(error)
        self.stop()
