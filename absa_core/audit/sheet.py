"""Write an audit as a spreadsheet to fill in, and read it back."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import xlsxwriter

from absa_core.errors import InputError
from absa_core.readers.labels.audit_sheet import (
    COLUMNS,
    NO_ASPECT,
    Checked,
    checked_sentences,
    model_aspects,
)
from absa_core.readers.labels.rows import table_rows
from absa_core.records import SENTIMENTS
from absa_core.storage.atomic import atomic_file
from absa_core.writers.output import write_table

SHEET_SUFFIXES = (".xlsx", ".csv")
INSTRUCTIONS = (
    "If the model's answer is right, put yes under `correct`.",
    f"If not, fill in the right `aspect` (or `{NO_ASPECT}`), the right `sentiment`, or both.",
    "If the model missed an opinion, copy the row and fill in that opinion in the copy.",
    "A sentence counts once all its rows are checked. Do not skip the hard ones.",
)
_WIDTHS = {"part": 9, "text": 80, "correct": 9}


def read_sheet(path: Path) -> list[Checked]:
    rows = table_rows(path)
    sentences = checked_sentences(rows, path)
    if not sentences:
        raise InputError(f"No sentence is checked in {path}. {' '.join(INSTRUCTIONS)}")
    named = {str(label.aspect) for sentence in sentences for label in sentence.labels}
    # What the page saves can hold no slip, since nothing is typed there.
    if path.suffix != ".jsonl" and (strange := sorted(named - model_aspects(rows))):
        warnings.warn(
            f"The model gives no sentence of {path} the aspect {', '.join(map(repr, strange))}. "
            "If that is a slip, correct it and keep the sheet again, or training will refuse it.",
            stacklevel=2,
        )
    return sentences


def check_sheet_path(path: Path, suffixes: Sequence[str] = SHEET_SUFFIXES) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}. End its name in one of {', '.join(suffixes)}.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold checked rows. Choose another name.")


def write_sheet(sheet: pd.DataFrame, aspects: Sequence[str], path: Path) -> None:
    """A workbook also gets drop-down lists, and the instructions on a second sheet."""
    check_sheet_path(path)
    if path.suffix.lower() == ".csv":
        write_table(pa.Table.from_pandas(sheet, preserve_index=False), path)
        return
    with atomic_file(path) as partial, xlsxwriter.Workbook(partial) as book:
        page, guide = book.add_worksheet("audit"), book.add_worksheet("how to")
        bold = book.add_format({"bold": True})
        given = book.add_format({"text_wrap": True, "valign": "top"})
        asked = book.add_format({"valign": "top", "bg_color": "#FFF8DC", "border": 4})
        for line, text in enumerate([*INSTRUCTIONS, "", "Aspects:", *aspects, NO_ASPECT]):
            guide.write_string(line, 0, text)
        # A list typed into the rule could hold only 255 characters, and no comma.
        first = len(INSTRUCTIONS) + 3
        choices = {
            "correct": ["yes", "no"],
            "aspect": f"='how to'!$A${first}:$A${first + len(aspects)}",
            "sentiment": list(SENTIMENTS),
        }
        for column, name in enumerate(COLUMNS):
            page.set_column(column, column, _WIDTHS.get(name, 17))
            page.write_string(0, column, name, bold)
            for line, text in enumerate(sheet[name], 1):
                if name in choices:
                    page.write_blank(line, column, None, asked)
                else:
                    page.write_string(line, column, text, given)
            if name in choices:
                rule = {"validate": "list", "source": choices[name]}
                page.data_validation(1, column, 2 * len(sheet), column, rule)
        page.freeze_panes(1, 0)
