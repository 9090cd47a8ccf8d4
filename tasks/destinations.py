"""Where alerts go: the addresses under `notify:`, as Apprise reads them."""

import logging
import os
import re
from collections.abc import Sequence

from apprise import Apprise, NotifyFormat, NotifyType

from absa_core.errors import InputError

_VARIABLE = re.compile(r"\$\{(\w+)\}")

# Its messages quote addresses, and it hides only the secrets that it can recognise.
logging.getLogger("apprise").disabled = True


class Destination:
    """An address holds secrets, so messages name it by its place in the list."""

    def __init__(self, address: str, number: int) -> None:
        self.name = f"address {number} under `notify`"
        self.address = _VARIABLE.sub(self._variable, address)
        self._service = Apprise()
        if not self._service.add(self.address) and not self._service.add(_webhook(self.address)):
            raise InputError(
                f"Cannot read {self.name}. Write https://HOST/PATH for Slack or a webhook, "
                "mailtos://USER:PASSWORD@HOST?to=ADDRESS for e-mail, or another Apprise URL."
            )

    def send(self, title: str, body: str) -> bool:
        # As TEXT, a customer's words are escaped for services that read Markdown or HTML.
        return bool(
            self._service.notify(body, title, NotifyType.WARNING, body_format=NotifyFormat.TEXT)
        )

    def _variable(self, found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            raise InputError(f"The variable {found[1]} is not set, and {self.name} needs it.")
        return os.environ[found[1]]


def destinations(addresses: Sequence[str]) -> list[Destination]:
    return [Destination(address, number) for number, address in enumerate(addresses, 1)]


def _webhook(address: str) -> str:
    """Apprise calls a plain webhook json://, and passes on only parameters that start with `-`."""
    if not (found := re.fullmatch(r"http(s?://[^/?]+)([^?]*)\??(.*)", address)):
        return address
    host, path, query = found.groups()
    passed_on = "&".join(f"-{it}" for it in query.split("&") if it)
    return f"json{host}{path or '/'}?{passed_on}".removesuffix("?")
