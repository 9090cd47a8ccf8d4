"""What a filled-in audit sheet says.

The sheet has a row for each opinion that the model found in a drawn sentence. A row is checked
once it has `correct` set to yes, or an `aspect` or `sentiment` that replaces the model's. An
untouched row is never taken as agreement.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from absa_core.errors import InputError
from absa_core.records import SENTIMENTS, Label, LabelledSet, LabelledText

PARTS = ("measure", "teach")
COLUMNS = (
    "part",
    "text",
    "model_aspect",
    "model_sentiment",
    "correct",
    "aspect",
    "sentiment",
    "review_id",
)
NO_ASPECT = "no aspect"

_NO_ASPECT_SPELLINGS = {NO_ASPECT, "no_aspect", "none", "-"}
_YES, _NO = {"yes", "y", "true", "1", "ok"}, {"no", "n", "false", "0"}

Rows = Iterable[tuple[int, Mapping[str, object]]]
"""Each row's line number, and its cells by header."""


@dataclass(frozen=True, slots=True)
class Checked:
    """A sentence with every opinion in it, as a person confirmed or corrected them."""

    part: str
    text: str
    labels: tuple[Label, ...]
    review_id: str


@dataclass(frozen=True, slots=True)
class _Row:
    where: str
    text: str
    review_id: str
    choices: Mapping[str, str]


def is_audit_sheet(columns: Iterable[str]) -> bool:
    return not {"model_aspect", "model_sentiment"}.isdisjoint(map(_header, columns))


def sentence_key(text: str) -> str:
    """What stays of a sentence after a spreadsheet has rewrapped it or marked it as text."""
    return " ".join(text.split()).lstrip("'")


def labelled_part(rows: Rows, path: Path, part: str) -> LabelledSet:
    """The checked sentences of one part, and none of the other."""
    texts = tuple(
        LabelledText(sentence.text, sentence.labels)
        for sentence in checked_sentences(rows, path)
        if sentence.part == part
    )
    if not texts:
        raise InputError(
            f"No sentence of the part {part!r} is checked in {path}. Fill in that part's rows: "
            "`measure` rows are only for evaluating, and `teach` rows only for training."
        )
    return LabelledSet("opinions", texts)


def checked_sentences(rows: Rows, path: Path) -> list[Checked]:
    """The sentences whose every row is checked; a warning counts the others."""
    by_sentence: dict[str, list[_Row]] = defaultdict(list)
    for line, cells in rows:
        row = _parse(f"{path}, line {line}", cells)
        if row.text:
            by_sentence[sentence_key(row.text)].append(row)
        elif any(row.choices.values()):
            raise InputError(f"{row.where} has no text. Copy the sentence into it, or delete it.")
    checked = []
    for its_rows in by_sentence.values():
        part, verdicts = _part(its_rows), [_verdict(row) for row in its_rows]
        if None not in verdicts:
            labels = dict.fromkeys(label for label in verdicts if label and label.aspect)
            checked.append(Checked(part, its_rows[0].text, tuple(labels), its_rows[0].review_id))
    if checked and len(checked) < len(by_sentence):
        warnings.warn(
            f"{len(by_sentence) - len(checked)} of the {len(by_sentence)} sentences in {path} have "
            "an unchecked row, and are left out. Skipping hard ones flatters the accuracy.",
            stacklevel=2,
        )
    return checked


def model_aspects(rows: Rows) -> set[str]:
    return {_parse(f"line {line}", cells).choices["model_aspect"] for line, cells in rows}


def _header(name: object) -> str:
    return str(name).strip().lower().replace(" ", "_")


def _parse(where: str, cells: Mapping[str, object]) -> _Row:
    typed = {
        _header(name): "" if cell is None else str(cell).strip() for name, cell in cells.items()
    }
    if missing := [name for name in COLUMNS if name not in typed]:
        raise InputError(
            f"{where}: the audit sheet lacks the column {missing[0]!r}. "
            f"Keep the columns that `absa audit` wrote: {', '.join(COLUMNS)}."
        )
    choices = {name: typed[name].lower() for name in COLUMNS if name not in ("text", "review_id")}
    return _Row(where, typed["text"], typed["review_id"], choices)


def _part(rows: list[_Row]) -> str:
    parts = {row.choices["part"] for row in rows} - {""}
    if len(parts) != 1 or not parts <= set(PARTS):
        raise InputError(
            f"{rows[-1].where}: the sentence's part is {sorted(parts) or 'empty'}. Give all rows "
            "of a sentence the one part it was drawn for, `measure` or `teach`."
        )
    return parts.pop()


def _verdict(row: _Row) -> Label | None:
    """The row's right label, which is empty for no aspect; None if the row is not checked."""
    cells = row.choices
    correct = cells["correct"]
    if correct and correct not in _YES | _NO:
        raise InputError(f"{row.where}: `correct` is {correct!r}. Write yes or no.")
    if not (correct or cells["aspect"] or cells["sentiment"]):
        return None
    model = _label(cells["model_aspect"], cells["model_sentiment"])
    right = _label(
        cells["aspect"] or cells["model_aspect"], cells["sentiment"] or cells["model_sentiment"]
    )
    if correct in _YES and right != model:
        raise InputError(
            f"{row.where} is marked correct but also changes the model's answer. "
            "Clear `correct`, or clear `aspect` and `sentiment`."
        )
    if correct in _NO and right == model:
        raise InputError(
            f"{row.where} is marked wrong but does not say what is right. "
            f"Fill in `aspect` (or `{NO_ASPECT}`) or `sentiment`."
        )
    if cells["sentiment"] and not cells["aspect"] and not right.aspect:
        raise InputError(f"{row.where} has a sentiment but no aspect. Fill in `aspect`.")
    if right.aspect and right.sentiment not in SENTIMENTS:
        raise InputError(
            f"{row.where}: the sentiment is {right.sentiment!r}. "
            f"Write one of {', '.join(SENTIMENTS)}."
        )
    return right


def _label(aspect: str, sentiment: str) -> Label:
    return Label(aspect, sentiment) if aspect and aspect not in _NO_ASPECT_SPELLINGS else Label()
