"""Which Prefect server the user has chosen, how to reach ours, and why one cannot be reached."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import getproxies

import httpx

from absa_core.errors import InputError
from absa_pipeline.tasks.failures import root_cause, without_password

API_URL = "PREFECT_API_URL"


def users_server() -> str:
    """The API that Prefect's settings name, wherever they are kept. An empty variable says none."""
    if API_URL in os.environ:
        return os.environ[API_URL]
    if not _has_settings():
        return ""
    from prefect.settings import Settings

    return Settings().api.url or ""


def _has_settings() -> bool:
    """Asking Prefect takes seconds and makes ~/.prefect, so first look where it would."""
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect")
    signs = {
        os.environ.get("PREFECT_PROFILES_PATH") or home / "profiles.toml": b"prefect_api_url",
        ".env": b"prefect_",
        "prefect.toml": b"=",
        "pyproject.toml": b"tool.prefect",
    }
    for file, sign in signs.items():
        with suppress(OSError):
            if (path := Path(file).expanduser()).is_file() and sign in path.read_bytes().lower():
                return True
    return False


def past_proxies(*hosts: str) -> dict[str, str]:
    """The variables that send requests for these hosts straight there, and others as before."""
    proxies = getproxies()
    if not proxies or proxies.get("no") == "*":
        return {}
    proxies["no"] = ",".join(filter(None, [proxies.get("no"), *hosts]))
    # All of them, since on macOS one variable hides the proxies of the system's settings.
    return {f"{it}_proxy": value for it, value in proxies.items()} | {"NO_PROXY": proxies["no"]}


@contextmanager
def explained_failures(remedy: str) -> Iterator[None]:
    """Reword what Prefect's client raises when its server is down, failing or refusing."""
    api = os.environ[API_URL]
    try:
        yield
    except (httpx.HTTPError, RuntimeError) as error:
        failed = error if isinstance(error, httpx.HTTPError) else error.__cause__
        if not isinstance(failed, httpx.HTTPError) or not _was_sent_to(api, failed):
            raise
        server = f"Prefect at {without_password(api)}"
        status = failed.response.status_code if isinstance(failed, httpx.HTTPStatusError) else None
        if status in (401, 403):
            raise InputError(
                f"{server} refused this user (HTTP {status}). Check PREFECT_API_AUTH_STRING, or "
                "PREFECT_API_KEY."
            ) from error
        cause = f"HTTP {status}" if status else root_cause(failed)
        raise OSError(f"{server} failed ({cause}). {remedy}") from error


def _was_sent_to(api: str, error: httpx.HTTPError) -> bool:
    return error.request.url.netloc == httpx.URL(api).netloc
