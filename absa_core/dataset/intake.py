"""Take an inbox's files into the history, once for each content and way of reading it."""

import shutil
import tempfile
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.dataset import copies
from absa_core.dataset.copies import TEXT_HASH, WORDS
from absa_core.dataset.files import read
from absa_core.dataset.history import Export, History
from absa_core.dataset.inbox import InboxFile, InboxRules, let_settle, refuse_output
from absa_core.dataset.placing import Intake, Placed, place
from absa_core.errors import InputError
from absa_core.readers.options import without_flags
from absa_core.readers.reviews.api import ingest
from absa_core.readers.reviews.stage import REVIEWS_FILE

Attempt = Callable[[Callable[[], None], str], Callable[[], None]]


@dataclass(slots=True)
class InboxResult:
    """What became of the files that were not in the history, and of their rows."""

    read: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    set_aside: list[dict[str, str]] = field(default_factory=list)
    intake: dict[str, int] = field(default_factory=lambda: asdict(Intake()))


def take_all(
    history: History,
    files: Sequence[InboxFile],
    rules: InboxRules,
    forgotten: Collection[str],
    *,
    settle_seconds: float = 0,
    warn: Callable[[str], None] = warnings.warn,
    attempt: Attempt = lambda work, name: work,
) -> InboxResult:
    """Take in the files that are new or changed. A bad one is tried again next time.

    `attempt` may wrap the reading of each file, to follow it or to repeat it.
    """
    result, digests = InboxResult(), {file: file.digest() for file in files}
    if (
        withdrawn := [it for it in history.withdrawn if it in digests.values()]
    ) != history.withdrawn:
        history.withdrawn = withdrawn
        history.save()

    def is_due(file: InboxFile) -> bool:
        """By content: a restored inbox has new times, and must not win over later edits."""
        earlier = _earlier_reading(history, file, digests[file])
        return earlier is None or earlier.options != rules.fingerprint()

    def take(file: InboxFile) -> None:
        taken = file.unchanged() and _take(history, file, digests[file], rules, forgotten)
        (result.read if taken else result.waiting).append(file.name)
        if taken:
            intake, doubts = taken
            result.intake = {it: result.intake[it] + n for it, n in asdict(intake).items()}
            for doubt in doubts:
                warn(without_flags(doubt))

    let_settle([*filter(is_due, files)], settle_seconds)
    for file in filter(is_due, files):
        try:
            attempt(lambda file=file: take(file), f"read {file.name}")()  # type: ignore[misc]
        except InputError as error:
            if file.unchanged():
                reason = without_flags(str(error))
                result.set_aside.append({"file": file.name, "reason": reason})
                warn(f"Set aside {file.name}. {reason}")
            else:
                result.waiting.append(file.name)
    return result


def _take(
    history: History, file: InboxFile, digest: str, rules: InboxRules, forgotten: Collection[str]
) -> tuple[Intake, list[str]] | None:
    """None if the file changed while it was read."""
    if digest in history.withdrawn:
        raise InputError("It was withdrawn. Take it out of the inbox, or replace it.")
    if None in history.blocks.values():
        history.finish()  # what a failed attempt left
    refuse_output(file.path, rules.reading)
    earlier = _earlier_reading(history, file, digest)
    with tempfile.TemporaryDirectory(dir=history.folder, prefix=".partial-") as scratch:
        reviews = Path(scratch, REVIEWS_FILE)
        summary = ingest([file.path], rules.reading, reviews)
        if not file.unchanged():
            return None
        export = history.new_export(
            file.name, (earlier.exported_ns if earlier else file.modified_ns)
        )
        export.digest, export.options = digest, rules.fingerprint()
        placed = place(history, reviews, export, earlier, forgotten, rules.unique_ids)
        _write_pieces(history, export, reviews, placed.own, Path(scratch, "pieces"))
    # Another time means that an adopted export may hold reviews of an earlier file of this name.
    if earlier and earlier.adopted and abs(earlier.exported_ns - file.modified_ns) > 1e9:
        earlier.digest = ""
        history.change(add=export)
        _drop_restated(history, earlier, placed.own)
    else:
        history.change(add=export, remove=earlier)
    _thin(history, export)
    return placed.intake, [*summary.warnings, *_doubts(file, placed)]


def _earlier_reading(history: History, file: InboxFile, digest: str) -> Export | None:
    """A file that goes back to an earlier content is a new export; a renamed copy is not."""
    if not digest:
        return None
    namesakes = [it for it in history.exports if it.name == file.name and it.digest]
    return next((it for it in namesakes[-1:] or history.exports[::-1] if it.digest == digest), None)


def _write_pieces(
    history: History, export: Export, reviews: Path, own: pa.Table, scratch: Path
) -> None:
    """By way of the disk, since an export's rows may fall in every block."""
    start = 0
    with pq.ParquetFile(reviews) as file:
        for group in range(file.num_row_groups):
            table = file.read_row_group(group)
            table = copies.as_copies(table, own.slice(start, len(table)))
            start += len(table)
            for block, part in copies.by_block(table.filter(pc.field("row") >= 0)).items():
                (scratch / block).mkdir(parents=True, exist_ok=True)
                pq.write_table(part, scratch / block / f"{group:08d}.parquet")
    for parts in sorted(scratch.glob("*")):
        history.write_piece(
            export, parts.name, pa.concat_tables(map(read, sorted(parts.iterdir())))
        )
        shutil.rmtree(parts)


def _drop_restated(history: History, adopted: Export, own: pa.Table) -> None:
    rows, words = own["row"].to_numpy(), own[WORDS].to_numpy()
    history.drop(
        [adopted], lambda it: copies.among(it, rows) | np.isin(it[WORDS].to_numpy(), words)
    )
    if not len(history.copies(adopted, ["row"])):
        history.change(remove=adopted)


def _thin(history: History, latest: Export) -> None:
    """Drop what a file's two latest versions repeat of the one before, or a file that is exported
    whole each night would fill the disk.
    """
    versions = [it for it in history.exports if it.name == latest.name][-3:]
    if len(versions) < 3 or versions != sorted(versions, key=lambda it: it.exported_ns):
        return
    later = [history.copies(it, ["row", TEXT_HASH]) for it in versions[1:]]

    def repeated(piece: pa.Table) -> np.ndarray:
        texts = (it[TEXT_HASH].take(pc.index_in(piece["row"], it["row"])) for it in later)
        same = [pc.equal(it, piece[TEXT_HASH]).fill_null(False) for it in texts]
        return np.asarray(np.all(same, axis=0))

    history.drop(versions[:1], repeated)


def _doubts(file: InboxFile, placed: Placed) -> list[str]:
    doubts = []
    if placed.intake.repeated:
        doubts.append(
            f"In {file.name}, {placed.intake.repeated:,} rows have the id of a later row, which "
            "replaces them. If they are different reviews, set `reading.id_column` to another "
            "column, or to none."
        )
    if placed.renamed:
        doubts.append(
            f"In {file.name}, {len(placed.renamed):,} of the ids already name other reviews. Both "
            f"are kept, the new under ids like {placed.renamed[0]!r}. If they are edits, set "
            "`unique_ids: true` in the project file."
        )
    return doubts
