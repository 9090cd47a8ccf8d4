"""Checks of where the language model is, which need no client."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from absa_core.config import Settings
from absa_core.errors import InputError

KEY_VARIABLE = "ABSA_LANGUAGE_MODEL_KEY"
"""Not OpenAI's own variable, whose key would go to whatever address a project file names."""


def check_language_model(settings: Settings) -> None:
    """No message quotes the address, since one that is refused may hold a key."""
    url, model = settings.language_model.url, settings.language_model.model
    if not url:
        return
    if any(sign in url for sign in "@?#"):
        raise InputError(
            "language_model.url is stored with the model, so it cannot have a user, a password or "
            f"a query. Remove them, and put the key in {KEY_VARIABLE}."
        )
    if not _is_web_address(url):
        raise InputError(
            "language_model.url is no web address. Write one like http://localhost:11434/v1."
        )
    if not model:
        raise InputError("Set language_model.model too, to the name that the server has for it.")
    if not settings.teachers.encoder:
        raise InputError(
            f"The recipe {settings.recipe!r} takes no language model. Use `best` or `fast`, or "
            "leave language_model.url empty."
        )


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(whole) and url.isprintable() and " " not in url
