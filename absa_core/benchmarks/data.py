"""The folder of benchmark data; docs/baselines.md gives its layout."""

from dataclasses import dataclass
from pathlib import Path

from absa_core.benchmarks.plan import BenchmarkSet
from absa_core.errors import InputError


@dataclass(frozen=True, slots=True)
class Data:
    root: Path

    def __post_init__(self) -> None:
        if not self.root.is_dir():
            raise InputError(
                f"There is no folder {self.root}. Give --data the folder of the benchmark's data "
                "sets, laid out as docs/baselines.md shows."
            )

    def file(self, name: str) -> Path:
        if not (self.root / name).is_file():
            raise InputError(f"{self.root} has no {name}. See docs/baselines.md for its source.")
        return self.root / name

    def beside_corpus(self, dataset: BenchmarkSet, name: str) -> Path:
        return self.file(f"{dataset.corpus}/{name}")

    def reviews(self, dataset: BenchmarkSet) -> Path:
        return self.beside_corpus(dataset, "reviews.parquet")

    def aspects(self, dataset: BenchmarkSet) -> Path:
        return self.beside_corpus(dataset, "aspects.yaml")

    def targets(self, dataset: BenchmarkSet, part: str) -> Path:
        return self.file(f"targets/{str(dataset.targets).format(part)}")

    def dev_targets(self, dataset: BenchmarkSet) -> Path | None:
        try:
            return self.targets(dataset, "dev")
        except InputError:
            return None

    def vectors(self) -> Path:
        return self.file("vectors-300d.bin")
