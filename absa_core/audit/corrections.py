"""The sentences that a person has checked, kept so that they outlive every model."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from absa_core.errors import InputError
from absa_core.readers.labels.audit_sheet import PARTS, Checked, sentence_key
from absa_core.records import Label
from absa_core.storage.atomic import atomic_file

FORMAT_VERSION = 1

_TARGET = ("target", "target_start", "target_end")
_CORRECTED = ("status", "aspect", "aspect_score", "sentiment", "sentiment_score", *_TARGET)

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Corrections:
    """A folder, which need not exist, with a labelled JSON Lines file for each audit part."""

    folder: Path

    def path(self, part: str) -> Path | None:
        """The labelled file of `measure` or of `teach`; None while the part is empty."""
        return self._file(part) if self._file(part).exists() else None

    def read(self) -> dict[str, Checked]:
        """Every checked sentence, by its `sentence_key`."""
        return {sentence_key(it.text): it for part in PARTS for it in self._read_part(part)}

    def fingerprint(self) -> str:
        """Changes whenever `apply` might; empty when there are no corrections."""
        content = b"".join(path.read_bytes() for part in PARTS if (path := self.path(part)))
        return sha256(content).hexdigest()[:16] if content else ""

    def keep(self, sentences: Iterable[Checked]) -> None:
        """Add sentences. A later verdict on a sentence replaces the earlier."""
        with self._lock():
            kept = self.read()
            for sentence in sentences:
                key = sentence_key(sentence.text)
                if key in kept and kept[key].part != sentence.part:
                    raise InputError(
                        f"{sentence.text!r} is kept in the part {kept[key].part!r}, and a sentence "
                        "never changes its part. Give it that part, or delete its rows."
                    )
                kept[key] = sentence
            self._write(kept.values())

    def forget(self, review_ids: Collection[str], texts: Iterable[str] = ()) -> int:
        """Drop the sentences drawn from these reviews or found in these texts, and count them."""
        if not self.folder.exists():
            return 0
        reviews = [" ".join(text.split()) for text in texts]
        with self._lock():
            kept = self.read()
            staying = [
                sentence
                for key, sentence in kept.items()
                if sentence.review_id not in review_ids and not any(key in it for it in reviews)
            ]
            self._write(staying)
        return len(kept) - len(staying)

    def apply(self, opinions: pa.Table, aspects: Collection[str]) -> pa.Table:
        """Put the checked labels, with a score of 1, wherever their sentence occurs.

        A sentence checked under an aspect that is not among the model's `aspects` is left as the
        model read it.
        """
        names = {name.lower(): name for name in aspects}
        labels = {
            key: [Label(names[str(it.aspect)], it.sentiment) for it in sentence.labels]
            for key, sentence in self.read().items()
            if all(it.aspect in names for it in sentence.labels)
        }
        if not labels:
            return opinions
        distinct = pc.unique(opinions["sentence"]).drop_null().to_pylist()
        checked = pa.array([it for it in distinct if sentence_key(it) in labels], pa.string())
        if not len(checked):
            return opinions
        is_checked = pc.is_in(opinions["sentence"], checked)
        place = ["review_id", "row", "sentence_start", "sentence"]
        found = opinions.filter(is_checked).select([*place, *_CORRECTED])
        found = found.append_column("at", pc.indices_nonzero(is_checked))
        rows = [
            row
            for (*_, text), old in groupby(found.to_pylist(), itemgetter(*place))
            for row in _corrected(list(old), labels[sentence_key(text)])
        ]
        origins = pa.array([row["at"] for row in rows], pa.uint64())
        new = opinions.take(origins)
        for name in _CORRECTED:
            values = pa.array([row[name] for row in rows], new.field(name).type)
            new = new.set_column(new.column_names.index(name), new.field(name), values)
        untouched = pc.indices_nonzero(pc.invert(is_checked))
        merged = pa.concat_tables([opinions.take(untouched), new])
        return merged.take(pc.sort_indices(pa.concat_arrays([untouched, origins])))

    def _file(self, part: str) -> Path:
        return self.folder / f"{part}.jsonl"

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock")

    def _read_part(self, part: str) -> Iterator[Checked]:
        if not (path := self.path(part)):
            return
        try:
            for stored in map(json.loads, path.read_bytes().splitlines()):
                if stored["format_version"] > FORMAT_VERSION:
                    raise ValueError("a newer version of absa wrote it")
                labels = tuple(Label(it["aspect"], it["sentiment"]) for it in stored["opinions"])
                yield Checked(part, stored["text"], labels, stored["review_id"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"Cannot read the corrections in {path}: {error}. "
                "Restore the file, or delete it and keep the audit sheets again."
            ) from error

    def _write(self, sentences: Collection[Checked]) -> None:
        for part in PARTS:
            if lines := [_line(sentence) for sentence in sentences if sentence.part == part]:
                with atomic_file(self._file(part)) as partial:
                    partial.write_text("".join(lines), encoding="utf-8")
            else:
                self._file(part).unlink(missing_ok=True)


def _line(sentence: Checked) -> str:
    stored = {
        "text": sentence.text,
        "opinions": [{"aspect": it.aspect, "sentiment": it.sentiment} for it in sentence.labels],
        "review_id": sentence.review_id,
        "format_version": FORMAT_VERSION,
    }
    return json.dumps(stored) + "\n"


def _corrected(old: Sequence[Row], labels: Sequence[Label]) -> Iterator[Row]:
    """One sentence's new rows. A target that the model found stays with its aspect."""
    if not labels:
        yield old[0] | dict.fromkeys(_CORRECTED) | {"status": "no_aspect"}
    for label in labels:
        same_aspect = [row for row in old if row["aspect"] == label.aspect]
        confirmed = [row for row in same_aspect if row["sentiment"] == label.sentiment]
        flipped = [
            row for row in same_aspect if Label(row["aspect"], row["sentiment"]) not in labels
        ]
        verdict = {"status": "ok", "aspect": label.aspect, "sentiment": label.sentiment}
        for row in confirmed or flipped or [old[-1] | dict.fromkeys(_TARGET)]:
            yield row | verdict | {"aspect_score": 1.0, "sentiment_score": 1.0}
