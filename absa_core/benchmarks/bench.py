"""Wires a trial's stages together, for any runner."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from absa_core.benchmarks import baseline_stages, recipe_stages
from absa_core.benchmarks.data import Data
from absa_core.benchmarks.outcome import Outcome
from absa_core.benchmarks.plan import Trial
from absa_core.common.stage import Runner
from absa_core.config import Settings
from absa_core.evaluation.stage import evaluated
from absa_core.readers.aspects import read_seeds
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_core.records import Seeds
from absa_core.training.graph import run_stages

# `classify` uses neither the tagger nor the co-attention network, so they get one step each.
_NO_TARGETS = {
    f"{schedule}.{name}": value
    for schedule in ("tagger_training", "weak_training")
    for name, value in (("epochs", 1), ("min_epoch_steps", 1), ("max_epoch_examples", 128))
}


@dataclass(slots=True)
class Bench:
    """A baseline's settings are searched with its first seed, and kept for the others."""

    run: Runner
    data: Data
    _choices: dict[tuple[str, str, str], dict[str, object]] = field(default_factory=dict)
    _models: dict[str, Path] = field(default_factory=dict)

    def measure(self, trial: Trial, task: str) -> Outcome:
        """Raise `InputError` if a file or a pretrained model cannot be had."""
        if trial.system.recipe:
            return self._recipe(trial, trial.system.recipe, task)
        key = trial.system.name, trial.dataset.name, task
        outcome = Outcome.read(self._baseline(trial, task, self._choices.get(key)))
        self._choices[key] = outcome.choice
        return outcome

    def trained(self, trial: Trial) -> Path | None:
        """The model folder, if measuring the trial has trained one from seed words."""
        return self._models.get(trial.title)

    def _baseline(self, trial: Trial, task: str, choice: dict[str, object] | None) -> Path:
        data, dataset, name = self.data, trial.dataset, trial.system.name
        if task == "target":
            return self.run(
                baseline_stages.target_baseline,
                name,
                data.targets(dataset, "train"),
                data.dev_targets(dataset),
                data.targets(dataset, "test"),
                data.vectors(),
                choice=choice,
                seed=trial.seed,
            )
        dev, test = (data.beside_corpus(dataset, f"sentences-{it}.jsonl") for it in ("dev", "test"))
        reviews, seeds = self._reviews(trial), self._seeds(trial)
        corpus, vectors = baseline_stages.skip_gram(self.run, reviews, seeds, seed=trial.seed)
        given = name, task, reviews, corpus, vectors, seeds, dev, test
        return self.run(baseline_stages.seed_baseline, *given, choice=choice, seed=trial.seed)

    def _recipe(self, trial: Trial, recipe: str, task: str) -> Outcome:
        data, dataset = self.data, trial.dataset
        if task == "target":
            # Only `best` has a teacher to label them.
            unlabelled = data.reviews(dataset) if recipe == "best" and dataset.corpus else None
            files = data.targets(dataset, "train"), data.targets(dataset, "test"), data.vectors()
            stage = recipe_stages.learn_targets
            return Outcome.read(self.run(stage, recipe, *files, unlabelled, seed=trial.seed))
        if task == "opinions":
            test = data.beside_corpus(dataset, "opinions-test.jsonl")
            scores = evaluated(self.run, test, self._model(trial, recipe))["scores"]
            return Outcome({name: 100 * score["value"] for name, score in scores.items()})
        test = data.beside_corpus(dataset, "sentences-test.jsonl")
        model = self._model(trial, recipe)
        return Outcome.read(self.run(recipe_stages.score_sentences, model, task, test))

    def _model(self, trial: Trial, recipe: str) -> Path:
        if trial.title not in self._models:
            reviews, seeds = self._reviews(trial), self._seeds(trial)
            spared = {} if "opinions" in trial.tasks else _NO_TARGETS
            settings = Settings.of(recipe, {**trial.system.overrides, **spared})
            package = run_stages(self.run, reviews, seeds, settings, seed=trial.seed)
            self._models[trial.title] = package / "model"
        return self._models[trial.title]

    def _reviews(self, trial: Trial) -> Path:
        source = self.data.reviews(trial.dataset)
        if count := trial.dataset.sample:
            drawn = self.run(recipe_stages.sample_reviews, source, count, seed=trial.seed)
            source = drawn / recipe_stages.SAMPLE_FILE
        return self.run(ingest, [source], ReadOptions(), []) / REVIEWS_FILE

    def _seeds(self, trial: Trial) -> Seeds:
        seeds = read_seeds(self.data.aspects(trial.dataset))
        if trial.seed_words is None:
            return seeds
        fewer = {name: words[: trial.seed_words - 1] for name, words in seeds.aspects.items()}
        return replace(seeds, aspects=fewer)
