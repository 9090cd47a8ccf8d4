"""Scoring the opinions found in texts that hold none, one or several."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from absa_core.evaluation.metrics import calibration_error, set_scores, share
from absa_core.evaluation.results import Confusion, Evaluation, Score
from absa_core.records import Label

NOTHING = "(none)"
"""In a confusion matrix, the partner of an item that was missed or made up."""


@dataclass(frozen=True, slots=True)
class Found:
    """An opinion that a model gave, with its two probabilities."""

    label: Label
    aspect_score: float
    sentiment_score: float


Labels = Sequence[Label]


def score_opinions(gold: Sequence[Labels], found: Sequence[Sequence[Found]]) -> Evaluation:
    """Compare each text's set of distinct aspects, of aspects with sentiments, and of spans."""
    texts = [(labels, [it.label for it in row]) for labels, row in zip(gold, found, strict=True)]
    # Where a label leaves its sentiment out, nobody can say whether the model's is right.
    judged = [text for text in texts if all(it.aspect and it.sentiment for it in text[0])]
    tasks: dict[str, tuple[Callable[[Labels], set[object]], list[tuple[Labels, list[Label]]]]] = {
        "aspect": (lambda labels: set(_aspects(labels)), texts),
        "aspect_sentiment": (lambda labels: {(it.aspect, it.sentiment) for it in labels}, judged),
        "target": (lambda labels: {(it.start, it.end) for it in labels if it.end}, texts),
    }
    scores: dict[str, Score] = {}
    correct = {}
    for task, (items, scored) in tasks.items():
        pairs = [(items(labels), items(guesses)) for labels, guesses in scored]
        if any(wanted for wanted, _ in pairs):
            scores |= {f"{task}_{name}": score for name, score in set_scores(pairs).items()}
            correct[task] = [wanted == given for wanted, given in pairs]

    confusions = {
        "aspect": Confusion.of(
            pair for labels, guesses in texts for pair in _pair(_aspects(labels), _aspects(guesses))
        ),
        "sentiment": Confusion.of(
            pair
            for labels, guesses in judged
            for aspect in _aspects(labels) & _aspects(guesses)
            for pair in _pair(_sentiments(labels, aspect), _sentiments(guesses, aspect))
        ),
    }
    scores |= _neutral_recall(texts) | _calibration(gold, found)
    return Evaluation("opinions", len(texts), scores, confusions, correct)


def score_spans(gold: Sequence[Labels], found: Sequence[Sequence[Found]]) -> dict[str, Score]:
    """Compare each text's set of exact targets with their sentiments, whatever the aspect."""

    def items(labels: Labels) -> set[object]:
        return {(it.start, it.end, it.sentiment) for it in labels if it.end}

    pairs = [(items(a), items([it.label for it in b])) for a, b in zip(gold, found, strict=True)]
    return {f"target_sentiment_{name}": score for name, score in set_scores(pairs).items()}


def _neutral_recall(texts: Sequence[tuple[Labels, Labels]]) -> dict[str, Score]:
    hits = [
        "neutral" in _sentiments(guesses, aspect)
        for labels, guesses in texts
        for aspect in _aspects(labels)
        if "neutral" in _sentiments(labels, aspect)
    ]
    return {"neutral_recall": share(sum(hits), len(hits))} if hits else {}


def _calibration(gold: Sequence[Labels], found: Sequence[Sequence[Found]]) -> dict[str, Score]:
    """A sentiment's score is judged only where the aspect is right: else it has no label."""
    claims: dict[str, list[tuple[float, bool]]] = {"aspect": [], "sentiment": []}
    for labels, opinions in zip(gold, found, strict=True):
        for it in opinions:
            claims["aspect"].append((it.aspect_score, it.label.aspect in _aspects(labels)))
            if wanted := _sentiments(labels, it.label.aspect):
                claims["sentiment"].append((it.sentiment_score, it.label.sentiment in wanted))
    return {f"{of}_calibration_error": calibration_error(it) for of, it in claims.items() if it}


def _aspects(labels: Labels) -> set[str]:
    return {label.aspect for label in labels if label.aspect}


def _sentiments(labels: Labels, aspect: str | None) -> set[str]:
    return {label.sentiment for label in labels if label.aspect == aspect and label.sentiment}


def _pair(gold: set[str], guesses: set[str]) -> Iterator[tuple[str, str]]:
    """Pair equal items, then what is left on either side, in alphabetical order."""
    if not gold and not guesses:
        yield NOTHING, NOTHING
    yield from ((item, item) for item in gold & guesses)
    yield from zip_longest(sorted(gold - guesses), sorted(guesses - gold), fillvalue=NOTHING)
