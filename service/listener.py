"""The HTTP server behind every socket."""

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from pii.core.system.control import BACKLOG
from pii.core.system.crashes import record_error


def quiet_server(app: ASGIApp) -> uvicorn.Server:
    """It keeps no log of its own: a path or a traceback could hold a value."""

    async def traced(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except Exception as error:  # Too late for a refusal: the server drops the connection.
            record_error(error)
            raise

    config = uvicorn.Config(
        traced,
        interface="asgi3",
        # The loop that Windows gets by default closes its port when one client hangs up too early.
        loop="asyncio:SelectorEventLoop",
        http="httptools",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="critical",
        access_log=False,
        server_header=False,
        date_header=False,
        proxy_headers=False,
        backlog=BACKLOG,
        timeout_keep_alive=600,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
