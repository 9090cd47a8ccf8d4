"""The Prefect server of a workspace. Run it as a module, with host, port and workspace."""

import gc
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from absa_pipeline.flows.servers.reports import with_reports
from absa_pipeline.tasks.workspace.layout import Workspace


def own_pages_only(app: ASGIApp) -> ASGIApp:
    """Refuse what a page from another site sends through the user's browser.

    Whoever can call the API can run code, and without a password Prefect accepts any origin.
    """

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host', '')}"
            local = urlsplit(own).hostname in ("127.0.0.1", "localhost")
            if not local or headers.get("origin", own) != own:
                await PlainTextResponse("Requests from other sites are refused.", 403)(
                    scope, receive, send
                )
                return
        await app(scope, receive, send)

    return guarded


if __name__ == "__main__":
    # Searching Prefect's many lasting objects for garbage, as they load, is a seventh of the start.
    gc.set_threshold(50_000)
    from prefect.server.api.server import create_app

    from absa_pipeline.flows.servers.patience import patient

    host, port, root = sys.argv[1:]
    password = os.environ.get("PREFECT_SERVER_API_AUTH_STRING", "")
    server = with_reports(patient(create_app(final=True)), Workspace(Path(root)), password)
    if not password:
        server = own_pages_only(server)
    uvicorn.run(server, host=host, port=int(port), log_level="warning", timeout_graceful_shutdown=2)
