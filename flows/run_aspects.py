"""The aspects.yaml that `absa run` leaves. What a person wrote or edited is never replaced.

Its first line says where it came from, with a digest of the rest as it was written.
"""

import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from absa_core.errors import InputError
from absa_core.readers.aspects import read_seeds
from absa_core.seeds.aspects_file import TEMPLATES, aspects_text
from absa_core.storage.atomic import atomic_file

_STAMP = re.compile(rb"# Written by absa run: (.*) \[(\w+)\]\n(?s:(.*))")


@dataclass(frozen=True, slots=True)
class AspectsChoice:
    """The run reads `file`, having first written it from `source`, if there is one."""

    file: Path
    origin: str
    source: Path | None = None

    def write(self) -> None:
        if self.source:
            body = _body(self.source)
            origin = "".join(filter(str.isprintable, self.origin))
            with atomic_file(self.file) as partial:
                partial.write_bytes(
                    f"# Written by absa run: {origin} [{_digest(body)}]\n".encode() + body
                )


def choose_aspects(kept: Path, aspects: str, template: str) -> AspectsChoice | None:
    """`kept` is the project's file. None if the aspects are yet to be proposed."""
    if aspects and template:
        raise InputError("Give --aspects or --template, not both.")
    if template and template not in TEMPLATES:
        raise InputError(f"There is no template {template!r}. Use one of: {', '.join(TEMPLATES)}.")
    source = TEMPLATES[template] if template else Path(aspects).expanduser().absolute()
    copy = AspectsChoice(
        kept, f"the template {template}" if template else f"a copy of {source.name}", source
    )
    if not kept.is_file():
        return copy if aspects or template else None

    stamp = _STAMP.match(kept.read_bytes().replace(b"\r\n", b"\n"))
    edited = not stamp or _digest(stamp[3]).encode() != stamp[2]
    origin = stamp[1].decode(errors="replace") + ", edited" * edited if stamp else "yours"
    if not (aspects or template) or source.resolve() == kept.resolve():
        return AspectsChoice(kept, origin)
    if not edited:
        return copy
    if stamp and stamp[2] == _digest(_body(source)).encode():
        return AspectsChoice(kept, origin)
    if template:
        raise InputError(
            f"{kept} holds your own aspects, which the template would replace. Leave out "
            "--template to use them, or delete the file, or give another --out."
        )
    return AspectsChoice(source, "yours")


def _body(source: Path) -> bytes:
    return aspects_text(read_seeds(source)).encode()


def _digest(body: bytes) -> str:
    return sha256(body).hexdigest()[:8]
