"""Write an audit as one HTML file, which is checked by keyboard and saves the sheet's rows."""

import base64
import json
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.readers.labels.audit_sheet import NO_ASPECT
from absa_core.records import SENTIMENTS
from absa_core.storage.atomic import atomic_file

PAGE_SUFFIXES = (".html", ".htm")
TURN = 10
"""The parts take turns of so many sentences, so that whoever stops early has some of each."""
CONTEXT_CHARS = 400
"""Of the review, on either side of the sentence."""


def saved_name(page: Path) -> str:
    """The name that the page gives the file that it saves."""
    return f"{page.stem}-checked.jsonl"


def write_page(
    sheet: pd.DataFrame, opinions: pa.Table, aspects: Sequence[str], path: Path, *, blind: bool
) -> None:
    """With `blind`, the page starts with the model's answers hidden in the measuring part."""
    content = {"aspects": list(aspects), "sentences": _sentences(sheet, opinions)}
    data = content | {
        # Answers are stored by position, so only a page of the same sentences may share them.
        "id": sha256(json.dumps(content).encode()).hexdigest()[:16],
        "sentiments": SENTIMENTS,
        "noAspect": NO_ASPECT,
        "file": saved_name(path),
        "blind": blind,
    }
    script = files(__package__).joinpath("templates/audit.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
    )
    html = environment.get_template("audit.html").render(
        data=data,
        script=script,
        # The page's policy lets this script run and no other, and lets nothing be fetched.
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
    with atomic_file(path) as partial:
        partial.write_text(html, encoding="utf-8", newline="\n")


def _sentences(sheet: pd.DataFrame, opinions: pa.Table) -> list[dict[str, Any]]:
    drawn = sheet.drop_duplicates("text")
    turns = drawn.groupby("part").cumcount() // TURN
    answers: dict[str, list[list[str]]] = {text: [] for text in drawn["text"]}
    for row in sheet[sheet["model_aspect"] != NO_ASPECT].itertuples():
        answers[row.text].append([row.model_aspect, row.model_sentiment])
    around = _surroundings(opinions, drawn)
    return [
        {
            "part": row.part,
            "text": row.text,
            "reviewId": row.review_id,
            "model": answers[row.text],
            "around": around.get((row.review_id, row.text), ("", "")),
        }
        for row in drawn.loc[turns.sort_values(kind="stable").index].itertuples()
    ]


def _surroundings(
    opinions: pa.Table, drawn: pd.DataFrame
) -> dict[tuple[str, str], tuple[str, str]]:
    """What a review says before and after a drawn sentence, by the review's id and the sentence."""
    wanted = set(zip(drawn["review_id"], drawn["text"], strict=True))
    is_drawn = pc.is_in(opinions["review_id"], pa.array(list(drawn["review_id"]), pa.string()))
    place = ["review_id", "row", "sentence_start"]
    rows = opinions.select([*place, "sentence"]).filter(is_drawn).to_pandas()
    rows = rows.dropna(subset="sentence").drop_duplicates().sort_values(place)
    found = {}
    for (review_id, _), review in rows.groupby(["review_id", "row"]):
        sentences = review["sentence"].tolist()
        for at, sentence in enumerate(sentences):
            if (review_id, sentence) in wanted:
                before, after = " ".join(sentences[:at]), " ".join(sentences[at + 1 :])
                found[review_id, sentence] = (
                    "…" * (len(before) > CONTEXT_CHARS) + before[-CONTEXT_CHARS:],
                    after[:CONTEXT_CHARS] + "…" * (len(after) > CONTEXT_CHARS),
                )
    return found
