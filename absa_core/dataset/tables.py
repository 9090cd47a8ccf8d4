"""The tables and the report that people read, under `current/`.

`current` is a link to one complete edition, so a reader never sees two models' opinions, or half
of a run's. A new edition shares the files of unchanged blocks with the one before it.
"""

import json
import shutil
import warnings
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.audit.corrections import Corrections
from absa_core.dataset.archive import Archive
from absa_core.dataset.files import checksum, is_whole, read
from absa_core.dataset.findings import Findings
from absa_core.dataset.rollups import ADDED_NAMES, PARTITION, by_aspect, by_review
from absa_core.errors import InputError
from absa_core.report.flags import FLAGS_FILE, write_flags
from absa_core.storage.atomic import atomic_file, sync, sync_tree
from absa_core.storage.schemas import REVIEWS, with_provenance

FORMAT_VERSION = 2
TABLES = ("opinions", "reviews", "aspects")
REPORT_FILE = "report.html"
REASONS_FILE = "reasons.parquet"

_STATE_FILE = "edition.json"


@dataclass(frozen=True, slots=True)
class Edition:
    """`provenance` holds the model's `model_version` and `aspects`; `by` is the report's."""

    provenance: dict[str, Any]
    by: str


@dataclass(frozen=True, slots=True)
class Dataset:
    folder: Path

    @property
    def archive(self) -> Archive:
        return Archive(self.folder / "archive")

    @property
    def current(self) -> Path:
        return self.folder / "current"

    def findings(self, model_version: str) -> Findings:
        return Findings(self.folder / "findings" / model_version)

    def edition(self) -> Edition | None:
        state = self._state()
        return Edition(**state["edition"]) if state else None

    def publish(self, edition: Edition, corrections: Corrections) -> bool:
        """Bring `current` up to date with the archive. Return whether anything changed.

        It warns if there are fewer reviews than before, beyond what `expect_fewer` was told.
        """
        findings = self.findings(edition.provenance["model_version"])
        findings.trim(self.archive)
        schema = self.archive.schema()
        common = json.dumps([edition.provenance, schema.names, corrections.fingerprint()])
        blocks = {
            _file_name(block, findings.file(block), originals, common): (block, originals)
            for block, originals in self.archive.originals()
        }
        state = {"format_version": FORMAT_VERSION, "edition": asdict(edition), "parts": [*blocks]}
        before, held = self._state(), self._files(self.current)
        had: dict[str, dict[str, str]] = (before or {}).get("files", {})
        if before and before["format_version"] == FORMAT_VERSION:
            same = state | {"files": held, "reviews": before["reviews"]} == before
            if same and (self.current / REPORT_FILE).exists():
                return False
            for name, files in had.items():
                for file in sorted({*files.items()} - {*held.get(name, {}).items()}):
                    _warn(f"{self.current / file[0]} was damaged or missing, and is written again.")

        new = self._next_edition()
        for name, (block, originals) in blocks.items():
            if name in held and held[name] == had.get(name):
                for kept in held[name]:
                    (new / kept).parent.mkdir(exist_ok=True)
                    (new / kept).hardlink_to(self.current / kept)
                continue
            reviews, opinions = findings.join(block, originals, schema)
            opinions = corrections.apply(opinions, edition.provenance["aspects"])
            tables = (opinions, by_review(reviews, opinions), by_aspect(reviews, opinions))
            for table_name, table in zip(TABLES, tables, strict=True):
                _write_months(table, new / table_name, name, edition.provenance)
        count = _count_reviews(new)
        earlier = (
            before["reviews"] if before and "reviews" in before else _count_reviews(self.current)
        )
        if count < earlier:
            _warn(f"The tables hold {count:,} reviews, and those before them held {earlier:,}.")
        _write_report(new, edition.by)
        state |= {"files": self._files(new), "reviews": count}
        (new / _STATE_FILE).write_text(json.dumps(state))
        sync_tree(new)
        self._switch_to(new)
        return True

    def expect_fewer(self, removed: int) -> None:
        """Note that so many reviews were taken out on purpose."""
        if removed and (state := self._state()):
            expected = state.get("reviews", _count_reviews(self.current)) - removed
            with atomic_file(self.current / _STATE_FILE) as partial:
                partial.write_text(json.dumps(state | {"reviews": expected}))

    def published_blocks(self) -> set[str]:
        parts = self.current.glob("reviews/*/block-*.parquet")
        return {f"{part.name.rpartition('-')[0]}.parquet" for part in parts}

    def published(self, block: str) -> pa.Table:
        """What `current` has of a block's reviews, as a reviews table."""

        def table_of(name: str, columns: list[str] | None = None) -> pa.Table:
            parts = self.current.glob(f"{name}/*/{Path(block).stem}-*.parquet")
            tables = [read(part, columns) for part in parts if is_whole(part)]
            return pa.concat_tables([REVIEWS.empty_table(), *tables], promote_options="default")

        reviews, raw = table_of("reviews"), table_of("opinions", ["row", "date_raw", "rating_raw"])
        raw = raw.take(pc.index_in(reviews["row"], raw["row"]))
        for name in ("date_raw", "rating_raw"):
            reviews = reviews.set_column(REVIEWS.names.index(name), name, raw[name])
        damaged = pa.repeat(False, len(reviews))
        reviews = reviews.set_column(REVIEWS.names.index("damaged"), "damaged", damaged)
        added = {*ADDED_NAMES, "status", "model_version"}
        return reviews.select([it for it in reviews.column_names if it not in added]).sort_by("row")

    def sweep(self, *, keep_previous: bool) -> None:
        """Delete other models' findings, and what killed runs left.

        The edition before `current` lets a reader that resolved the link finish.
        """
        edition = self.edition()
        editions = sorted(self.folder.glob("editions/*"))
        current = self.current.resolve()
        earlier = [it for it in editions if it.name < current.name][-1:] if keep_previous else []
        keep = [current, *earlier]
        if edition:
            keep.append(self.findings(edition.provenance["model_version"]).folder)
        for folder in [
            *editions,
            *self.folder.glob("findings/*"),
            *self.folder.rglob(".partial-*"),
        ]:
            if folder.resolve() not in map(Path.resolve, keep):
                shutil.rmtree(folder, ignore_errors=True)

    def _state(self) -> dict[str, Any] | None:
        file = self.current / _STATE_FILE
        if not file.exists():
            return None
        try:
            state: dict[str, Any] = json.loads(file.read_bytes())
        except ValueError:
            file.unlink()
            _warn(f"{file} was damaged. The tables are written again.")
            return None
        if state["format_version"] > FORMAT_VERSION:
            raise InputError(f"The dataset {self.folder} was written by a newer absa. Upgrade.")
        return state

    def _files(self, edition: Path) -> dict[str, dict[str, str]]:
        """For each block's file name, its places in the edition and their checksums."""
        files: dict[str, dict[str, str]] = {}
        for file in sorted(edition.glob("*/*/*.parquet")):
            files.setdefault(file.name, {})[file.relative_to(edition).as_posix()] = checksum(file)
        return files

    def _next_edition(self) -> Path:
        editions = self.folder / "editions"
        if self.current.is_symlink():
            for unfinished in editions.glob("*"):
                if unfinished.name > self.current.readlink().name:
                    shutil.rmtree(unfinished)
        last = max((int(it.name) for it in editions.glob("[0-9]*")), default=0)
        new = editions / f"{last + 1:08d}"
        for table in TABLES:
            (new / table).mkdir(parents=True)
        return new

    def _switch_to(self, edition: Path) -> None:
        link = self.folder / ".next"
        link.unlink(missing_ok=True)
        # Relative, so that it survives a move of the workspace.
        link.symlink_to(edition.relative_to(self.folder), target_is_directory=True)
        if self.current.is_dir() and not self.current.is_symlink():
            shutil.rmtree(self.current)  # A backup tool made a copy of the link's target.
        sync(edition.parent)
        link.replace(self.current)
        sync(self.folder)


def _count_reviews(edition: Path) -> int:
    parts = filter(is_whole, edition.glob("reviews/*/*.parquet"))
    return sum(pq.read_metadata(part).num_rows for part in parts)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def _file_name(block: Path, findings: Path, originals: pa.ChunkedArray, common: str) -> str:
    """Named after all that goes into it, so a file with this name never needs rewriting."""
    stamp = sha256(json.dumps([common, originals.to_pylist()]).encode())
    for file in (block, findings):
        stamp.update(checksum(file).encode())
    return f"{block.stem}-{stamp.hexdigest()[:16]}.parquet"


def _write_months(table: pa.Table, folder: Path, name: str, provenance: dict[str, Any]) -> None:
    known = pc.is_in(table["date_precision"], pa.array(["day", "month"]))
    months = pc.if_else(known, pc.strftime(table["date"], "%Y-%m"), None).fill_null("unknown")
    table = table.replace_schema_metadata(with_provenance(table.schema, provenance).metadata)
    for month in pc.unique(months).to_pylist():
        partition = folder / f"{PARTITION}={month}"
        partition.mkdir(exist_ok=True)
        pq.write_table(table.filter(pc.equal(months, month)), partition / name, compression="zstd")


def _write_report(edition: Path, by: str) -> None:
    """A report that cannot be drawn must not hold the tables back."""
    from absa_core.report.page import write_report

    # Reasons keep the names that the edition before gave them.
    reasons = Dataset(edition.parents[1]).current / REASONS_FILE
    earlier = pq.read_table(reasons).to_pandas() if is_whole(reasons) else None
    for column in dict.fromkeys([by or None, None]):
        try:
            summary = write_report(
                edition / "opinions", edition / REPORT_FILE, by=column, earlier_reasons=earlier
            )
        except InputError as error:
            warnings.warn(
                f"The report is {'not split' if column else 'left out'}. {error}", stacklevel=1
            )
        else:
            summary.reasons.to_parquet(edition / REASONS_FILE, index=False)
            write_flags(summary, edition / FLAGS_FILE)
            return
