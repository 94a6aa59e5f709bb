"""The HTTP server behind every socket."""

import uvicorn
from starlette.types import ASGIApp

from pii.service.port import BACKLOG


def quiet_server(app: ASGIApp) -> uvicorn.Server:
    """It logs nothing: a path or a traceback could hold a value."""
    config = uvicorn.Config(
        app,
        interface="asgi3",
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
