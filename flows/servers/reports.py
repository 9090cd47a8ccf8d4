"""Serve the reports that runs link to, beside the Prefect UI and under its rules."""

import base64
import hmac
import re

from starlette.datastructures import Headers
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from absa_pipeline.tasks.workspace.layout import REPORTS_PATH, Workspace

_HEADERS = {
    # A report holds strangers' text, so it does not get the origin that may call Prefect's API.
    "Content-Security-Policy": "sandbox allow-scripts allow-modals allow-downloads",
    "Cache-Control": "no-store",
}


def with_reports(app: ASGIApp, workspace: Workspace, password: str) -> ASGIApp:
    async def routed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(f"{REPORTS_PATH}/"):
            await _report(scope, workspace, password)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return routed


def _report(scope: Scope, workspace: Workspace, password: str) -> Response:
    given = Headers(scope=scope).get("authorization", "").encode()
    if password and not hmac.compare_digest(given, b"Basic " + base64.b64encode(password.encode())):
        ask = {"WWW-Authenticate": 'Basic realm="absa", charset="UTF-8"'}
        return PlainTextResponse("Give the Prefect server's user and password.", 401, ask)
    key = scope["path"].removeprefix(f"{REPORTS_PATH}/")
    if re.fullmatch("[0-9a-f]{32}", key) and (pointer := workspace.served_report(key)).exists():
        report = workspace.root / pointer.read_text(encoding="utf-8")
        if report.is_file():
            return FileResponse(report, media_type="text/html", headers=_HEADERS)
    return PlainTextResponse("This report was moved or deleted. Run its flow again.", 404)
