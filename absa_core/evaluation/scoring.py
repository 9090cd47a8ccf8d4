"""Asking a model what a labelled file asks, and scoring its answers."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from absa_core.errors import InputError
from absa_core.evaluation.by_aspect import tally_by_aspect
from absa_core.evaluation.metrics import class_scores
from absa_core.evaluation.opinions import Found, score_opinions, score_spans
from absa_core.evaluation.outcomes import count_outcomes, fingerprints
from absa_core.evaluation.results import Confusion, Evaluation
from absa_core.records import Label, LabelledSet, LabelledText

if TYPE_CHECKING:
    import pyarrow as pa

PredictTargets = Callable[[list[str], list[int], list[int]], Sequence[str]]
"""Gives the sentiment towards `text[start:end]` for each text, start and end."""


class Scorable(Protocol):
    """What an evaluation needs of a model."""

    @property
    def aspects(self) -> Sequence[str]: ...

    def classify(self, texts: list[str], /) -> "pa.Table": ...

    def analyze(self, texts: list[str], /) -> "pa.Table": ...

    def predict_targets(
        self, texts: list[str], starts: list[int], ends: list[int], /
    ) -> Sequence[str]: ...


def evaluate(model: Scorable, labelled: LabelledSet) -> Evaluation:
    """Score `analyze` on any file, `classify` on sentences and `predict_targets` on targets."""
    if not any(item.labels for item in labelled.texts):
        raise InputError("The labelled file holds no label to score against. Add labelled rows.")
    texts = [item.text for item in labelled.texts]
    if labelled.kind == "targets":
        found = _found_by_text(model.analyze(texts), len(texts))
        spans = score_spans([item.labels for item in labelled.texts], found)
        scored = score_targets(model.predict_targets, labelled)
        return replace(scored, scores=spans | scored.scores)
    items = _in_models_spelling(labelled.texts, model.aspects)
    gold, found = [item.labels for item in items], _found_by_text(model.analyze(texts), len(texts))
    analysed = score_opinions(gold, found)
    tallies = tally_by_aspect(gold, [[it.label for it in row] for row in found], model.aspects)
    if labelled.kind == "opinions":
        outcomes = count_outcomes(gold, found, model.aspects)
        return replace(
            analysed, outcomes=outcomes, fingerprints=fingerprints(texts), by_aspect=tallies
        )
    scored = score_sentences(items, model.classify(texts).to_pydict())
    task = "aspect_sentiment"
    return replace(
        scored,
        by_aspect=tallies,
        scores={k: v for k, v in analysed.scores.items() if k.startswith(task)} | scored.scores,
        correct={k: v for k, v in analysed.correct.items() if k == task} | scored.correct,
    )


def score_sentences(
    items: Sequence[LabelledText], predicted: Mapping[str, Sequence[str]]
) -> Evaluation:
    """Score a prediction for each text under `aspect`, `sentiment` or both."""
    pairs = {
        task: [
            (wanted, guess)
            for item, guess in zip(items, guesses, strict=True)
            for label in item.labels
            if (wanted := getattr(label, task))
        ]
        for task, guesses in predicted.items()
    }
    if neutral := sum(wanted == "neutral" for wanted, _ in pairs.get("sentiment", [])):
        warnings.warn(
            f"{neutral} of the sentences are labelled neutral, and count as mistakes: a sentence "
            "file is scored on positive and negative alone. Use an opinion file to score neutral.",
            stacklevel=2,
        )
    return _score_classes("sentences", len(items), pairs)


def score_targets(predict: PredictTargets, labelled: LabelledSet) -> Evaluation:
    texts, starts, ends, wanted = [], [], [], []
    for item in labelled.texts:
        for label in item.labels:
            if label.start is not None and label.end is not None and label.sentiment:
                texts.append(item.text)
                starts.append(label.start)
                ends.append(label.end)
                wanted.append(label.sentiment)
    pairs = list(zip(wanted, predict(texts, starts, ends), strict=True))
    return _score_classes("targets", len(pairs), {"sentiment": pairs})


def _score_classes(kind: str, count: int, pairs: Mapping[str, list[tuple[str, str]]]) -> Evaluation:
    confusions = {task: Confusion.of(it) for task, it in pairs.items() if it}
    scores = {
        f"{task}_{name}": score
        for task, confusion in confusions.items()
        for name, score in class_scores(confusion).items()
    }
    correct = {task: [wanted == guess for wanted, guess in pairs[task]] for task in confusions}
    return Evaluation(kind, count, scores, confusions, correct)


def _in_models_spelling(
    items: Sequence[LabelledText], aspects: Sequence[str]
) -> list[LabelledText]:
    """Match the labels' aspects to the model's whatever their case, and say which are unknown."""
    known = {aspect.casefold(): aspect for aspect in aspects}
    used = {label.aspect for item in items for label in item.labels if label.aspect}
    spelling = {aspect: known.get(aspect.casefold(), aspect) for aspect in used}
    if unknown := sorted(aspect for aspect in used if aspect.casefold() not in known):
        problem = f"The labels name aspects that the model lacks: {unknown}. It has {list(aspects)}"
        if len(unknown) == len(used):
            raise InputError(f"{problem}. Rename the labels, or choose another model.")
        warnings.warn(f"{problem}, so those labels count as mistakes.", stacklevel=3)

    def respell(label: Label) -> Label:
        return replace(label, aspect=spelling[label.aspect]) if label.aspect else label

    return [LabelledText(item.text, tuple(map(respell, item.labels))) for item in items]


def _found_by_text(opinions: "pa.Table", count: int) -> list[list[Found]]:
    found: list[list[Found]] = [[] for _ in range(count)]
    for row in opinions.to_pylist():
        if row["aspect"] is not None:
            label = Label(row["aspect"], row["sentiment"], row["target_start"], row["target_end"])
            found[row["row"]].append(Found(label, row["aspect_score"], row["sentiment_score"]))
    return found
