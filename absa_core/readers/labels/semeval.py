"""The XML of SemEval 2014 task 4, 2015 task 12 and 2016 task 5."""

from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.files import InputFile, nested_too_deep
from absa_core.readers.labels.claims import Claim, ClaimedText


def read_semeval(file: InputFile) -> list[ClaimedText]:
    """The sentences with their opinions, whose aspect is the entity: FOOD in FOOD#QUALITY."""
    handler = _Sentences(str(file))
    try:
        with file.path.open("rb") as stream:
            sax.parse(stream, handler)
    except SAXParseException as error:
        raise InputError(
            f"{file} is not valid XML at line {error.getLineNumber():,}: {error.getMessage()}. "
            "Correct it; if it was cut off, copy it again."
        ) from error
    except DefusedXmlException as error:
        raise InputError(
            f"{file} declares XML entities or refers to other files, which are never expanded. "
            "Remove its <!DOCTYPE ...>."
        ) from error
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(f"Cannot decode {file} ({error}). Save it as UTF-8.") from error
    # In 2014 categories and targets are labelled apart, and nothing links them.
    has_terms = any(it.has_span and not it.aspect for text in handler.texts for it in text.claims)
    for text in handler.texts:
        # From 2015 on, an opinion is listed once for each attribute of its entity.
        distinct = {
            (claim.aspect, claim.sentiment, claim.start, claim.end): claim
            for claim in text.claims
            if claim.has_span or not has_terms
        }
        text.claims = list(distinct.values())
    return handler.texts


class _Sentences(ContentHandler):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.texts: list[ClaimedText] = []
        self._name = name
        self._place = Locator()
        self._open: list[str] = []
        self._pieces: list[str] = []

    def setDocumentLocator(self, locator: Locator) -> None:
        self._place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._open.append(name)
        line = self._place.getLineNumber() or 0
        if len(self._open) > limits.MAX_NESTING:
            raise nested_too_deep(f"Line {line:,} of {self._name}")
        if name == "sentence":
            self.texts.append(ClaimedText(line, ""))
            self._pieces = []
        elif name in ("aspectTerm", "aspectCategory", "Opinion") and "sentence" in self._open:
            target, sentiment = attrs.get("term") or attrs.get("target"), attrs.get("polarity")
            entity = attrs.get("category", "").partition("#")[0]
            if target and target != "NULL":
                claim = Claim(line, entity, sentiment, target, attrs.get("from"), attrs.get("to"))
            else:
                claim = Claim(line, entity, sentiment)
            self.texts[-1].claims.append(claim)

    def characters(self, content: str) -> None:
        if self._open[-2:] == ["sentence", "text"]:
            self._pieces.append(content)

    def endElement(self, name: str) -> None:
        self._open.pop()
        if name == "sentence":
            self.texts[-1].text = "".join(self._pieces)
