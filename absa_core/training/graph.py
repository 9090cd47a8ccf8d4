"""The order of the training stages, shared by the library's `train` and by the flow."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate

from absa_core.common.stage import Job, P, Report, Runner, stage_name
from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.errors import InputError
from absa_core.records import Seeds
from absa_core.training.stages.classifiers import pretrain, self_train
from absa_core.training.stages.co_attention import co_attention
from absa_core.training.stages.embed import embed
from absa_core.training.stages.encode import encode
from absa_core.training.stages.package import package
from absa_core.training.stages.phrases import phrases
from absa_core.training.stages.targets import targets as find_targets
from absa_core.training.stages.teach import teach
from absa_core.training.stages.tokenize import tokenize

if TYPE_CHECKING:
    from absa_core.inference.model import Model


def run_stages(
    run: Runner,
    reviews: Path,
    seeds: Seeds,
    settings: Settings,
    *,
    seed: int,
    vectors: Path | None = None,
    targets: Path | None = None,
    labels: Path | None = None,
) -> Path:
    """Train from ingested reviews. Returns the last stage's folder; the model is its `model/`."""
    if not 0 <= seed < 1 << 63:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to 2**63 - 1.")
    s = settings
    corpus = run(tokenize, reviews)
    mined = run(phrases, corpus, s.phrases)
    # Before the slow encoder, since this is where a bad seed word is refused.
    embedding = run(embed, corpus, mined, seeds, s.topics, vectors, seed=seed)
    encoding = run(encode, corpus, s.encode) if s.encode.encoder else None
    pseudo_labels = run(
        teach, corpus, embedding, encoding, labels, seeds, s.teach, s.topics.joint, seed=seed
    )
    pretrained = run(pretrain, pseudo_labels, s.classifier, s.pretrain, seed=seed)
    cnns = run(self_train, corpus, pseudo_labels, pretrained, s.classifier, s.self_train, seed=seed)
    tagger = run(
        find_targets,
        corpus,
        pseudo_labels,
        cnns,
        targets,
        seeds,
        s.tagger,
        s.tagger_training,
        seed=seed,
    )
    attention = run(
        co_attention,
        corpus,
        pseudo_labels,
        cnns,
        tagger,
        targets,
        s.attention,
        s.weak_training,
        s.fine_tuning,
        seed=seed,
    )
    inputs = {"reviews": reviews, "vectors": vectors, "targets": targets, "labels": labels}
    return run(
        package,
        corpus,
        embedding,
        pseudo_labels,
        pretrained,
        cnns,
        tagger,
        attention,
        seeds,
        s,
        seed=seed,
        **inputs,
    )


@dataclass(frozen=True, slots=True)
class LocalRunner:
    """Runs each stage in this process, into a folder of its name, with no cache."""

    root: Path
    threads: int
    device: str

    def __call__(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        out = self.root / stage_name(stage)
        out.mkdir(parents=True)
        report = stage(Job(out, self.threads, self.device), *args, **kwargs)
        report.write(out)
        report.warn()
        return out


def train(
    reviews: Any,
    aspects: str | Path | Mapping[str, Any],
    *,
    recipe: str = DEFAULT_RECIPE,
    seed: int = 0,
    threads: int | None = None,
    device: str = "auto",
    vectors: str | Path | None = None,
    targets: str | Path | None = None,
    labels: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
) -> "Model":
    """Train a model on reviews: what `read_reviews` gave, a list of texts or a DataFrame.

    `aspects` is an aspects.yaml or a dict of its shape. `vectors`, `targets` and `labels` are files
    of word vectors, labelled targets and labelled sentences. `settings` changes the recipe's by
    dotted name. One seed on one thread always gives the same model.
    """
    import pyarrow.parquet as pq

    from absa_core.inference.model import load
    from absa_core.readers.aspects import read_seeds
    from absa_core.readers.reviews.api import as_reviews

    chosen, seeds = Settings.of(recipe, settings), read_seeds(aspects)
    runtime = resolve_runtime(threads, device)
    files = {"vectors": vectors, "targets": targets, "labels": labels}
    paths = {name: Path(path) for name, path in files.items() if path is not None}
    for name, path in paths.items():
        if not path.is_file():
            raise InputError(f"There is no {name} file {path}. Check the path.")
    with tempfile.TemporaryDirectory(prefix="absa-") as scratch:
        ingested = Path(scratch) / "reviews.parquet"
        pq.write_table(as_reviews(reviews), ingested)
        run = LocalRunner(Path(scratch), *runtime)
        return load(run_stages(run, ingested, seeds, chosen, seed=seed, **paths) / "model")
