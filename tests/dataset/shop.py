"""An inbox and its dataset, driven as `absa score` drives them."""

from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from absa_core.audit.corrections import Corrections
from absa_core.common.progress import no_progress
from absa_core.common.stage import in_turn
from absa_core.dataset.copies import COPIES
from absa_core.dataset.files import read
from absa_core.dataset.inbox import InboxRules, list_exports
from absa_core.dataset.intake import take_all
from absa_core.dataset.recovery import open_history
from absa_core.dataset.tables import Dataset, Edition
from absa_core.inference.stage import loaded
from absa_core.readers.options import ReadOptions
from absa_pipeline.tasks.workspace import upkeep
from absa_pipeline.tasks.workspace.forgotten import read_forgotten
from absa_pipeline.tasks.workspace.layout import Workspace
from tests.commands import write_export


@dataclass
class Shop:
    """`result` and `warnings` are those of the latest `read`."""

    folder: Path
    name: str = "cafe"
    day: int = 0
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self):
        self.workspace = Workspace.open(self.folder / "absa-workspace")
        self.dataset = Dataset(self.workspace.dataset(self.name))
        self.current = self.dataset.current
        self.inbox = self.folder / ("inbox" if self.name == "cafe" else f"inbox-{self.name}")
        self.inbox.mkdir(exist_ok=True)

    def put(self, file, rows, day=None):
        """Without a `day`, the file is newer than all before it."""
        self.day += 1
        return write_export(self.inbox / file, rows, self.day if day is None else day)

    def read(self, unique_ids=False, **reading):
        """Return the counts of rows that are not zero."""
        self.warnings = []
        self.result = take_all(
            open_history(self.dataset),
            list_exports(self.inbox),
            InboxRules(ReadOptions(**reading), unique_ids),
            read_forgotten(self.workspace, self.name),
            warn=self.warnings.append,
        )
        return {kind: count for kind, count in self.result.intake.items() if count}

    def add(self, file, rows, day=None, **rules):
        self.put(file, rows, day)
        counts = self.read(**rules)
        assert sum(counts.values()) == len(rows), self.result
        return counts

    def publish(self, model):
        """Return the number of reviews that were scored."""
        dataset, scorer = self.dataset, loaded(model)
        open_history(dataset)
        findings = dataset.findings(scorer.version)
        tally, _ = findings.update(dataset.archive, model, in_turn, no_progress, 1)
        provenance = {"model_version": scorer.version, "aspects": list(scorer.aspects)}
        dataset.publish(Edition(provenance, ""), Corrections(self.workspace.corrections(self.name)))
        dataset.sweep(keep_previous=True)
        return tally.reviews

    def forget(self, *ids, name=None):
        return upkeep.forget(self.workspace, ids, name)

    def withdraw(self, file):
        return upkeep.withdraw(self.workspace, self.name, self.inbox, file)

    def held(self, column="text"):
        blocks = (read(block, COPIES.names) for block in self.dataset.archive.blocks())
        return pa.concat_tables([COPIES.empty_table(), *blocks])[column].to_pylist()
