"""Labelled files, with every label checked against its text."""

import re
import unicodedata
import warnings
from itertools import groupby
from pathlib import Path
from typing import Literal

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.files import open_input
from absa_core.readers.formats.detect import format_of
from absa_core.readers.labels.audit_sheet import is_audit_sheet, labelled_part
from absa_core.readers.labels.claims import Claim, ClaimedText
from absa_core.readers.labels.rows import claims_in_rows, has_three_lines, read_three_lines, rows_of
from absa_core.readers.labels.semeval import read_semeval
from absa_core.records import SENTIMENTS, Label, LabelledSet, LabelledText

_SENTIMENTS = {spelling: name for name in SENTIMENTS for spelling in (name, name[:3])}
_SENTIMENTS |= {"1": "positive", "+1": "positive", "-1": "negative", "0": "neutral"}
_SENTIMENTS |= {"conflict": "conflict"}


class _MissedError(Exception):
    """A label's offsets or target do not fit its text."""


def read_labelled(
    path: str | Path, *, part: Literal["measure", "teach"] = "measure"
) -> LabelledSet:
    """Read SemEval's XML, the three-line `$T$` format, or rows in CSV, Excel or JSON Lines.

    Labels that say `conflict` or miss their target are left out with a warning. `part` is the
    half of an audit sheet to read; other files have no parts.
    """
    nested = False
    with open_input(path) as file:
        file.check_size(limits.MAX_DOCUMENT_BYTES)
        if format_of(file) == "xml":
            claimed = read_semeval(file)
            nested = any(claim.aspect for text in claimed for claim in text.claims)
        elif has_three_lines(file):
            claimed = read_three_lines(file)
        else:
            rows = rows_of(file)
            if rows and is_audit_sheet(rows[0][1]):
                return labelled_part(rows, file.name, part)
            claimed, nested = claims_in_rows(str(file), rows)
    claims = [claim for text in claimed for claim in text.claims]
    if not claims and claimed and nested and part == "teach":
        # That a text holds no opinion is something to learn, though nothing to score.
        return LabelledSet("opinions", tuple(LabelledText(it.text, ()) for it in claimed))
    if not claims:
        raise InputError(f"There are no labels in {file}. Check that it is the right file.")
    _refuse_other_numbering(str(file), claims)
    texts = _checked(str(file), claimed)
    labels = [label for text in texts for label in text.labels]
    if not nested and all(label.start is not None for label in labels):
        return LabelledSet("targets", _merged(texts))
    if unnamed := [claim for claim in claims if not claim.aspect and not claim.has_span]:
        raise InputError(
            f"{file}, line {unnamed[0].line:,}: the label has neither an aspect nor a target. "
            "Add `aspect`, `target`, or `start` and `end`."
        )
    if not any(label.aspect for label in labels):
        return LabelledSet("targets", tuple(texts))
    merged = tuple(texts) if nested else _merged(texts)
    if not nested and all(len(set(text.labels)) == 1 for text in merged):
        return LabelledSet("sentences", tuple(texts))
    return LabelledSet("opinions", merged)


def _merged(texts: list[LabelledText]) -> tuple[LabelledText, ...]:
    """Rows that follow one another with one text are that text's several labels."""
    return tuple(
        LabelledText(text, tuple(label for row in rows for label in row.labels))
        for text, rows in groupby(texts, lambda row: row.text)
    )


def _checked(name: str, claimed: list[ClaimedText]) -> list[LabelledText]:
    texts, missed, conflicts = [], [], 0
    for text in claimed:
        if not text.text.strip() or len(text.text) > limits.MAX_REVIEW_CHARS:
            raise InputError(
                f"{name}, line {text.line:,}: the text is empty, or over the limit of "
                f"{limits.MAX_REVIEW_CHARS:,} characters. Correct it, or remove it."
            )
        labels, spelled = [], _as_counted(text)
        for claim in text.claims:
            if (sentiment := _sentiment(name, claim)) == "conflict":
                conflicts += 1
                continue
            try:
                start, end = _span(spelled, claim) if claim.has_span else (None, None)
            except _MissedError as fault:
                missed.append(f"line {claim.line:,}: {fault}")
                continue
            aspect = " ".join(_words(claim.aspect or ""))
            labels.append(Label(aspect or None, sentiment, start, end))
        # With all its labels gone, a text would wrongly say that it holds no opinion.
        if labels or not text.claims:
            texts.append(LabelledText(spelled, tuple(labels)))
    kept = sum(len(text.labels) for text in texts)
    among = f"of {kept + conflicts + len(missed):,} labels"
    account = f"{name}: {len(missed):,} {among} miss their target ({'; '.join(missed[:10])})."
    remedy = "Offsets count characters from 0, and `end` is one past the last."
    if len(missed) > kept:
        raise InputError(f"{account} {remedy}")
    if not kept:
        raise InputError(f"Every label in {name} says `conflict`. Give labels of one sentiment.")
    if missed:
        warnings.warn(f"{account} They were left out. {remedy}", stacklevel=3)
    if conflicts:
        warnings.warn(
            f"{name}: {conflicts:,} {among} say `conflict` and were left out.", stacklevel=3
        )
    return texts


def _as_counted(text: ClaimedText) -> str:
    """The text with accents composed, if its offsets were counted before they were split."""
    composed = unicodedata.normalize("NFC", text.text)
    try:
        for claim in text.claims if composed != text.text else ():
            if claim.target:
                _span(text.text, claim)
    except _MissedError:
        return composed
    return text.text


def _sentiment(name: str, claim: Claim) -> str:
    typed = unicodedata.normalize("NFKC", claim.sentiment or "").lower().strip(". ")
    try:
        return _SENTIMENTS[typed.removesuffix(".0")]
    except KeyError:
        raise InputError(
            f"{name}, line {claim.line:,}: the sentiment is {(claim.sentiment or '')[:40]!r}. "
            f"Write {', '.join(SENTIMENTS)}."
        ) from None


def _refuse_other_numbering(name: str, claims: list[Claim]) -> None:
    numbers = {(claim.sentiment or "").removesuffix(".0") for claim in claims}
    if "0" in numbers and "-1" not in numbers:
        raise InputError(
            f"{name} gives sentiments as numbers, and without any -1 its 0 could be neutral or "
            f"negative. Write {', '.join(SENTIMENTS)} instead."
        )


def _span(text: str, claim: Claim) -> tuple[int, int]:
    if claim.start is None and claim.end is None:
        return _find(text, claim.target or "")
    start = _offset(claim.start)
    end = start + len(claim.target) if claim.target and claim.end is None else _offset(claim.end)
    found = text[start:end]
    if end > len(text) or not found.strip():
        raise _MissedError(f"{start}-{end} holds no word of its {len(text)} characters")
    if claim.target and _words(found) != _words(claim.target):
        raise _MissedError(f"{start}-{end} is {found[:40]!r}, not {claim.target[:40]!r}")
    return start + len(found) - len(found.lstrip()), start + len(found.rstrip())


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).lower().split()


def _offset(typed: str | None) -> int:
    if not re.fullmatch(r"\d{1,9}(\.\d*)?([eE]\+?0?\d)?", typed or "") or float(typed or 0) % 1:
        raise _MissedError(f"{(typed or '')[:20]!r} is not an offset")
    return int(float(typed or 0))


def _find(text: str, target: str) -> tuple[int, int]:
    """The one place where the target stands as whole words."""
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, target[:1000].split())) + r"(?!\w)"
    found = list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))
    if len(found) != 1:
        fault = f"is there {len(found)} times, so give start and end" if found else "is not there"
        raise _MissedError(f"{target[:40]!r} {fault}")
    return found[0].span()
