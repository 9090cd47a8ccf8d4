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
from absa_core.dataset.findings import Findings
from absa_core.dataset.rollups import PARTITION, by_aspect, by_review
from absa_core.errors import InputError
from absa_core.report.flags import FLAGS_FILE, write_flags
from absa_core.storage.schemas import with_provenance

FORMAT_VERSION = 1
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
        """Bring `current` up to date with the archive. Return whether anything changed."""
        findings = self.findings(edition.provenance["model_version"])
        findings.trim(self.archive)
        schema = self.archive.schema()
        common = json.dumps([edition.provenance, schema.names, corrections.fingerprint()])
        blocks = {
            _file_name(block, findings.file(block), originals, common): (block, originals)
            for block, originals in self.archive.originals()
        }
        state = {"format_version": FORMAT_VERSION, "edition": asdict(edition), "parts": [*blocks]}
        before = self._state()
        held = self._files(self.current)
        if state | {"files": held} == before and (self.current / REPORT_FILE).exists():
            return False

        new = self._next_edition()
        had: dict[str, list[str]] = (before or {}).get("files", {})
        for name, (block, originals) in blocks.items():
            if name in held and held[name] == had.get(name):
                for file in held[name]:
                    (new / file).parent.mkdir(exist_ok=True)
                    (new / file).hardlink_to(self.current / file)
                continue
            reviews, opinions = findings.join(block, originals, schema)
            opinions = corrections.apply(opinions, edition.provenance["aspects"])
            tables = (opinions, by_review(reviews, opinions), by_aspect(reviews, opinions))
            for table_name, table in zip(TABLES, tables, strict=True):
                _write_months(table, new / table_name, name, edition.provenance)
        _write_report(new, edition.by)
        (new / _STATE_FILE).write_text(json.dumps(state | {"files": self._files(new)}))
        self._switch_to(new)
        return True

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
        state: dict[str, Any] = json.loads(file.read_bytes())
        if state["format_version"] > FORMAT_VERSION:
            raise InputError(f"The dataset {self.folder} was written by a newer absa. Upgrade.")
        return state

    def _files(self, edition: Path) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in sorted(edition.glob("*/*/*.parquet")):
            files.setdefault(file.name, []).append(file.relative_to(edition).as_posix())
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
        link.replace(self.current)


def _file_name(block: Path, findings: Path, originals: pa.ChunkedArray, common: str) -> str:
    """Named after all that goes into it, so a file with this name never needs rewriting."""
    stamp = sha256(json.dumps([common, originals.to_pylist()]).encode())
    for file in (block, findings):
        stamp.update(file.read_bytes() if file.exists() else b"")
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
    earlier = pq.read_table(reasons).to_pandas() if reasons.exists() else None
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
