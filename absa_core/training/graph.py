"""The order of the training stages, shared by the library's `train` and by the flow."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate

from absa_core.common.stage import Job, P, Report, Runner, stage_name
from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.errors import InputError
from absa_core.networks.checkpoints import Adapter, Encoders, folder_or_name
from absa_core.records import Seeds
from absa_core.teaching.language_model.address import check_language_model
from absa_core.teaching.language_model.answers import ANSWERS_FILE
from absa_core.text.rules import TextRules
from absa_core.training.stages.classifiers import pretrain, self_train
from absa_core.training.stages.co_attention import co_attention
from absa_core.training.stages.combine import combine
from absa_core.training.stages.distil import distil
from absa_core.training.stages.embed import embed
from absa_core.training.stages.encode import encode
from absa_core.training.stages.fine_tune import fine_tune
from absa_core.training.stages.judge import judge, read_labels
from absa_core.training.stages.other_teachers import (
    OWN_FILE,
    ask_language_model,
    check_own_table,
    own_table,
)
from absa_core.training.stages.package import package
from absa_core.training.stages.phrases import phrases
from absa_core.training.stages.sample import sample
from absa_core.training.stages.shortlist import SPARE_SEEDS_FILE, shortlist
from absa_core.training.stages.targets import targets as find_targets
from absa_core.training.stages.teach import teach
from absa_core.training.stages.tokenize import tokenize

if TYPE_CHECKING:
    from absa_core.inference.model import Model


@dataclass(frozen=True, slots=True)
class _Inputs:
    reviews: Path
    vectors: Path | None
    targets: Path | None
    labels: Path | None
    teacher: Path | None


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
    teacher: Path | None = None,
    answers: Path = ANSWERS_FILE,
) -> Path:
    """Train from ingested reviews. Returns the last stage's folder; the model is its `model/`."""
    if not 0 <= seed < 1 << 63:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to 2**63 - 1.")
    check_language_model(settings)
    check_own_table(teacher, seeds, settings)
    inputs = _Inputs(reviews, vectors, targets, labels, teacher)
    corpus = run(tokenize, reviews, settings.text)
    from_judge = partial(_from_judge, answers=answers)
    train_students = from_judge if settings.teachers.encoder else _from_topics
    stages = {"tokenize": corpus, **train_students(run, corpus, inputs, seeds, settings, seed)}
    share = _transformer_share(corpus, settings)
    return run(package, stages, seeds, settings, share, seed=seed, inputs=asdict(inputs))


def _from_judge(
    run: Runner, corpus: Path, inputs: _Inputs, seeds: Seeds, s: Settings, seed: int, answers: Path
) -> dict[str, Path]:
    """The recipes `best` and `fast`."""
    t = s.teachers
    name, plain = t.encoder, t.plain_encoder
    if not TextRules.read(corpus).english:
        name, plain = t.multilingual_encoder, t.multilingual_plain_encoder
    encoder = Adapter.named(name, t.encoder_model)
    encoders = Encoders(encoder, folder_or_name(plain))
    arbiter = Adapter.named(t.judge, t.judge_model) if t.judge else None
    mined = run(phrases, corpus, s.phrases)
    drawn = run(sample, corpus, inputs.reviews, t.sample)
    chosen = run(shortlist, run(encode, drawn, encoders), seeds, encoders, t)
    spare = chosen / SPARE_SEEDS_FILE
    embedding = run(embed, corpus, mined, seeds, s.topics, inputs.vectors, spare, seed=seed)
    # Before the judge, which is slow, since this is where a bad label is refused.
    files = [it for it in (inputs.labels, inputs.targets) if it]
    own = [run(own_table, inputs.teacher, seeds) / OWN_FILE] if inputs.teacher else []
    reading = drawn, seeds, encoders, arbiter, t
    labelled = run(read_labels, files, *reading, own) if files or own else None
    judged = run(judge, chosen, seeds, arbiter, t)
    asking = drawn, chosen, judged, inputs.labels, seeds, s.language_model, answers
    extra = [*([ask_language_model(run, *asking)] if s.language_model.url else []), *own]
    labels = run(combine, chosen, judged, embedding, labelled, extra, seeds, s.combine, drawn)
    with_cnn, schedule = _transformer_share(corpus, s) < 1, s.student_training
    if with_cnn:
        examples = round(s.cascade.training_share * schedule.max_epoch_examples)
        schedule = replace(schedule, max_epoch_examples=max(examples, 1))
    student = run(fine_tune, labels, seeds, encoder, s.student, schedule, seed=seed)
    stages = {"embed": embedding, "judge": judged, "combine": labels, "fine-tune": student}
    if with_cnn:
        stages["distil"] = run(distil, corpus, drawn, student, s.cnn, s.cnn_training, seed=seed)
    return stages


def _transformer_share(corpus: Path, settings: Settings) -> float:
    cascade = settings.cascade
    if Report.read(corpus).metrics["sentences"] < cascade.transformer_only_below:
        return 1.0
    if cascade.transformer_share is not None:
        return cascade.transformer_share
    return cascade.english_share if TextRules.read(corpus).english else cascade.multilingual_share


def _from_topics(
    run: Runner, corpus: Path, inputs: _Inputs, seeds: Seeds, s: Settings, seed: int
) -> dict[str, Path]:
    """The recipe `paper`."""
    mined = run(phrases, corpus, s.phrases)
    embedding = run(embed, corpus, mined, seeds, s.topics, inputs.vectors, seed=seed)
    taught = run(teach, corpus, embedding, inputs.labels, seeds, s.teach, s.topics.joint, seed=seed)
    pretrained = run(pretrain, taught, s.classifier, s.pretrain, seed=seed)
    cnns = run(self_train, corpus, taught, pretrained, s.classifier, s.self_train, seed=seed)
    tagging = seeds, s.tagger, s.tagger_training
    tagger = run(find_targets, corpus, taught, cnns, inputs.targets, *tagging, seed=seed)
    attending = s.attention, s.weak_training, s.fine_tuning
    attention = run(
        co_attention, corpus, taught, cnns, tagger, inputs.targets, *attending, seed=seed
    )
    return {
        "embed": embedding,
        "teach": taught,
        "pretrain": pretrained,
        "self-train": cnns,
        "targets": tagger,
        "co-attention": attention,
    }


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
    teacher: str | Path | None = None,
    answers: str | Path = ANSWERS_FILE,
    settings: Mapping[str, object] | None = None,
    languages: str | Sequence[str] = (),
) -> "Model":
    """Train a model on reviews: what `read_reviews` gave, a list of texts or a DataFrame.

    `aspects` is an aspects.yaml or a dict of its shape. `vectors`, `targets` and `labels` are files
    of word vectors, labelled targets and labelled sentences. `settings` changes the recipe's by
    dotted name. `languages` are ISO 639-1 codes; without them, the reviews' are found. One seed on
    one thread always gives the same model. `teacher` is a label table from another tool, and
    `answers` is where a language model's answers are kept, if the settings name one.
    """
    import pyarrow.parquet as pq

    from absa_core.inference.model import load
    from absa_core.readers.aspects import read_seeds
    from absa_core.readers.reviews.api import as_reviews

    codes = languages if isinstance(languages, str) else ",".join(languages)
    changes = {**(settings or {}), **({"text.languages": codes} if codes else {})}
    chosen, seeds = Settings.of(recipe, changes), read_seeds(aspects)
    runtime = resolve_runtime(threads, device)
    files = {"vectors": vectors, "targets": targets, "labels": labels, "teacher": teacher}
    paths = {name: Path(path) for name, path in files.items() if path is not None}
    for name, path in paths.items():
        if not path.is_file():
            raise InputError(f"There is no {name} file {path}. Check the path.")
    with tempfile.TemporaryDirectory(prefix="absa-") as scratch:
        ingested = Path(scratch) / "reviews.parquet"
        pq.write_table(as_reviews(reviews), ingested)
        run = LocalRunner(Path(scratch), *runtime)
        paths["answers"] = Path(answers)
        return load(run_stages(run, ingested, seeds, chosen, seed=seed, **paths) / "model")
