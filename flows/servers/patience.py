"""Try a request again when Prefect's SQLite database is busy.

Prefect's handlers read and then write in one deferred transaction. If anything else writes
meanwhile, SQLite refuses at once, whatever its time-out, and Prefect answers 503. Its Python
client then tries again. Its UI does not, and the run that a form asked for is lost.
"""

import asyncio
import sys

from sqlalchemy.exc import OperationalError
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

DELAYS = [0.05, 0.1, 0.2, 0.5, 1, 1, 2, 5, 5, 5, 10]


def patient(app: ASGIApp) -> ASGIApp:
    async def retrying(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            await app(scope, receive, send)
            return
        body = await Request(scope, receive).body()
        for delay in DELAYS:
            if await _answered(app, dict(scope), _replaying(body, receive), send):
                return
            print(f"The database is busy; trying {scope['path']} again.", file=sys.stderr)
            await asyncio.sleep(delay)
        await app(scope, _replaying(body, receive), send)

    return retrying


async def _answered(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> bool:
    """Pass on any answer but 503."""
    busy = False

    async def unless_busy(message: Message) -> None:
        nonlocal busy
        busy = busy or message.get("status") == 503
        if not busy:
            await send(message)

    try:
        await app(scope, receive, unless_busy)
    except OperationalError:
        # Starlette raises the error after it has answered.
        if not busy:
            raise
    return not busy


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
