"""The headers of survey tools, which take two or three rows."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from absa_core.readers.names import JOINER, key_of

_KINDS_OF_ANSWER = {"response", "openendedresponse"}


def is_import_ids(cells: Sequence[str]) -> bool:
    """Qualtrics' third row."""
    return all(re.match(r"""\s*\{["']ImportId["']""", cell) for cell in cells if cell.strip())


def continues(top: Sequence[str], below: Sequence[str]) -> bool:
    """Whether `below` is the second row of a header, and not the first of the data."""
    if not any(cell.strip() for cell in below[:2]):
        # SurveyMonkey: questions over their choices, and nothing under the respondent's details.
        kinds = _KINDS_OF_ANSWER.intersection(map(key_of, below))
        return bool(top[0].strip() and (kinds or key_of(top[0]) == "respondentid"))
    # Qualtrics: codes over their wording, as `StartDate` is over `Start Date`.
    pairs = zip(top, below, strict=False)
    return sum(a != b and key_of(a) == key_of(b) != "" for a, b in pairs) > 1


def joined(top: Sequence[str], below: Sequence[str], wanted: str | None) -> list[str]:
    """A name for each column, such as `Q2 - Why?`. A question spans the empty cells after it."""
    names, question = [], ""
    unsaid = {""} | _KINDS_OF_ANSWER - {key_of(wanted or "")}
    for upper, lower in zip_longest(top, below, fillvalue=""):
        question = upper.strip() or question
        adds = key_of(lower) not in {*unsaid, key_of(question)}
        names.append(f"{question}{JOINER}{lower.strip()}" if adds else upper)
    return names
