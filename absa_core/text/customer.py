"""Leave out the parts of a review's cell that are not the customer's opinion, said once."""

import re
from collections.abc import Sequence

_OWNER = r"(?:the )?(?:business )?(?:owner|management|manager|seller|host|company|developer|hotel)"
_REPLY_MARKS = (
    rf"(?:response|reply) from {_OWNER}",
    rf"{_OWNER}(?:['’]s)? (?:response|reply)",
    r"respuesta del? (?:propietario|la dirección|la empresa|vendedor)",
    r"réponse (?:du propriétaire|de la direction|de l['’]établissement|du vendeur)",
    r"antwort (?:vom|des) (?:inhaber|eigentümer|management|verkäufer)s?",
    r"risposta del (?:proprietario|venditore)",
    r"resposta do (?:proprietário|vendedor)",
    r"reactie van de eigenaar",
)
"""The headings that review sites put above a reply."""
_TRANSLATED = r"\(Translated by Google\)"

# "I got no response from the owner" is a complaint, so a heading starts a line or a sentence.
_REPLY = re.compile(
    rf"(?:^|(?<=[.!?>]))[ \t]{{0,8}}[\[(]?(?:{'|'.join(_REPLY_MARKS)})"
    r"(?:[ \t]{0,8}[\])]?[ \t\r]{0,8}(?::|$)|[ (,-][^.:!?\n]{0,24}(?:\d|ago)\)?[ \r]?(?::|$))",
    re.IGNORECASE | re.MULTILINE,
)
_TRANSLATION = re.compile(rf"{_TRANSLATED}(.*?)(?:\(Original\)|\Z)", re.DOTALL)
_ANY_MARK = "|".join((*_REPLY_MARKS, _TRANSLATED.lower()))
_CUES = ("ponse", "reply", "respuesta", "antwort", "sposta", "reactie", "(translated")
"""Each mark holds one of these, and a plain search is far quicker than a pattern's."""


def customers_words(texts: Sequence[str]) -> list[str]:
    """Blank out an owner's reply, and the original of a translation. Offsets stay as they were."""
    return [_own(text) if _is_marked(text.casefold()) else text for text in texts]


def _is_marked(folded: str) -> bool:
    return any(map(folded.__contains__, _CUES)) and re.search(_ANY_MARK, folded) is not None


def _own(text: str) -> str:
    reply = _REPLY.search(text)
    start, end = 0, reply.start() if reply else len(text)
    if translation := _TRANSLATION.search(text, 0, end):
        start, end = translation.span(1)
    return " " * start + text[start:end]
