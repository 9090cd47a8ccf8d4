"""Which systems are measured on which data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from absa_core.errors import InputError

SENTENCE_TASKS = ("aspect", "sentiment")
TASKS = (*SENTENCE_TASKS, "opinions", "target")


@dataclass(frozen=True, slots=True)
class BenchmarkSet:
    """`corpus` names the folder of unlabelled reviews; `targets`, the files of labelled targets.

    `sample` cuts the corpus to so many reviews, without ratings. `seed_words` repeats the training
    with so many words for each aspect, its name being the first.
    """

    name: str
    tasks: tuple[str, ...]
    corpus: str | None = None
    targets: str | None = None
    sample: int | None = None
    seed_words: tuple[int | None, ...] = (None,)


@dataclass(frozen=True, slots=True)
class System:
    """One of ours has a recipe; a baseline has none."""

    name: str
    tasks: tuple[str, ...]
    recipe: str | None = None
    overrides: Mapping[str, object] = field(default_factory=dict)
    also_on: tuple[str, ...] = ()
    most_seeds: int | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """One system on one data set with one seed."""

    system: System
    dataset: BenchmarkSet
    seed_words: int | None
    seed: int
    tasks: tuple[str, ...]

    @property
    def title(self) -> str:
        words = f"-{self.seed_words}" if self.seed_words else ""
        return f"{self.system.name} on {self.dataset.name}{words}, seed {self.seed}"


RESTAURANT = BenchmarkSet("restaurant", TASKS, "restaurant", "restaurant-{}.xml")
DATASETS = (
    RESTAURANT,
    BenchmarkSet("laptop", TASKS, "laptop", "laptop-{}.xml"),
    BenchmarkSet("twitter", ("target",), None, "twitter-{}.raw"),
    BenchmarkSet("mams", ("target",), "restaurant", "mams-{}.xml"),
)
SAMPLES = (
    BenchmarkSet("restaurant-1500", SENTENCE_TASKS, "restaurant", sample=1500),
    BenchmarkSet("laptop-1500", SENTENCE_TASKS, "laptop", sample=1500),
)
CURVE = BenchmarkSet("laptop-words", ("aspect",), "laptop", seed_words=(1, 2, 3, 4, 5))

_SAMPLES = tuple(dataset.name for dataset in SAMPLES)
SYSTEMS = (
    System("CosSim", SENTENCE_TASKS),
    System("ABAE", ("aspect",)),
    System("CAt", ("aspect",)),
    System("W2VLDA", SENTENCE_TASKS),
    System("BERT", SENTENCE_TASKS, most_seeds=1),
    System("teachers", SENTENCE_TASKS, most_seeds=1),
    *(
        System(name, ("target",))
        for name in ("SVM", "TD-LSTM", "AE-LSTM", "ATAE-LSTM", "MemNet", "IAN", "RAM")
    ),
    System("paper-no-joint", SENTENCE_TASKS, "paper", {"topics.joint": False}, (CURVE.name,)),
    System("paper-no-self-training", SENTENCE_TASKS, "paper", {"classifier.self_train_rounds": 0}),
    System("paper", TASKS, "paper", also_on=(*_SAMPLES, CURVE.name)),
    System("best", TASKS, "best", also_on=_SAMPLES),
    System("fast", (*SENTENCE_TASKS, "opinions"), "fast"),
)


def plan(only: Sequence[str], seeds: int) -> list[Trial]:
    """List the trials. `only` names systems, data sets and tasks; a kind not named is all in."""
    if seeds < 1:
        raise InputError(f"The number of seeds is {seeds}. Give 1 or more.")
    datasets = (*DATASETS, *SAMPLES, CURVE)
    kinds = [[it.name for it in SYSTEMS], [it.name for it in datasets], list(TASKS)]
    known = {_plain(name) for names in kinds for name in names}
    if unknown := [name for name in only if _plain(name) not in known]:
        raise InputError(
            f"There is no system, data set or task called {', '.join(map(repr, unknown))}. "
            f"Use any of: {'; '.join(', '.join(names) for names in kinds)}."
        )
    wanted = set(map(_plain, only))
    chosen = {it for names in kinds for it in [n for n in names if _plain(n) in wanted] or names}
    trials = [
        trial
        for dataset in datasets
        for system in SYSTEMS
        if {system.name, dataset.name} <= chosen
        for trial in _trials(system, dataset, chosen, seeds)
    ]
    if not trials:
        raise InputError(f"No benchmark fits all of {', '.join(only)}. Leave one of them out.")
    return trials


def _trials(system: System, dataset: BenchmarkSet, chosen: set[str], seeds: int) -> Iterator[Trial]:
    tasks = tuple(task for task in dataset.tasks if task in system.tasks and task in chosen)
    if tasks and (dataset in DATASETS or dataset.name in system.also_on):
        for words in dataset.seed_words:
            for seed in range(min(seeds, system.most_seeds or seeds)):
                yield Trial(system, dataset, words, seed, tasks)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
