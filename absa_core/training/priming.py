"""Remake a shipped adapter from the primer: `python -m absa_core.training.priming NAME FILE`."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from rich.progress import Progress as ProgressBar
from rich.progress import TaskID
from scipy.special import softmax
from torch import Tensor

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.common.progress import Progress
from absa_core.config import Schedule, resolve_runtime
from absa_core.networks.primed import BiEncoder, Judge, Primed, describe
from absa_core.records import Aspect
from absa_core.teaching.primer import read_primer
from absa_core.teaching.supervision import Supervision, supervision
from absa_core.text.corpus import Corpus
from absa_core.text.rules import RICH_ENGLISH
from absa_core.text.sentences import split
from absa_core.training.loop import epochs, seeded
from absa_core.training.loss import opinion_loss

_ZERO_SHOT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DEEP_ENCODER = "intfloat/e5-small-v2"
_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True, slots=True)
class Lesson:
    """`folders` are patterns for those of the primer. One that stands twice is read twice."""

    folders: tuple[str, ...]
    epochs: int
    rate: float
    batch: int = 12


@dataclass(frozen=True, slots=True)
class Priming:
    network: type[Primed]
    base: str
    layers: int
    rank: int
    lessons: tuple[Lesson, ...]
    kept: float = 1.0
    """The share of the adapters that is written. With all of them, it forgets what words mean."""


_REVIEWS, _HARD, _ROUGH = "en", "en/hard", "en/rough"
_NOT_ENGLISH = "[!e]?", "es"
PRIMINGS = {
    "judge": Priming(
        Judge, _ZERO_SHOT, 12, 16, (Lesson((_REVIEWS, _HARD, _ROUGH), 1, 7e-4, 32),), 0.8
    ),
    "english": Priming(
        BiEncoder, _DEEP_ENCODER, 12, 16, (Lesson((_REVIEWS, _HARD), 2, 1.5e-3),), 0.6
    ),
    "multilingual": Priming(
        BiEncoder,
        _MULTILINGUAL_ENCODER,
        8,
        32,
        (Lesson((_REVIEWS, *2 * _NOT_ENGLISH), 2, 1.8e-3, 24),),
        0.7,
    ),
    "preview": Priming(BiEncoder, _SENTENCE_ENCODER, 6, 32, (Lesson((_REVIEWS, _HARD), 3, 2e-3),)),
}


def vary(aspect: Aspect, random: np.random.Generator) -> Aspect:
    """The aspect as some user would give it: by seeds, by a description, by both or by name."""
    seeded_, described = [(1, 0), (0, 1), (1, 1), (0, 0)][
        random.choice(4, p=[0.7, 0.15, 0.1, 0.05])
    ]
    seeds = random.permutation(aspect.seeds)[: seeded_ * random.integers(2, 6)]
    return replace(aspect, seeds=tuple(seeds.tolist()), about=aspect.about * described)


def prime(
    network: Primed, lesson: Lesson, device: str, random: np.random.Generator, tell: Progress
) -> float:
    """Returns the mean loss."""
    domains = [domain for folder in lesson.folders for domain in read_primer(folder)]
    network.to(device).transformer.in_bfloat16()
    parts = [supervision(it.labels, [aspect.name for aspect in it.aspects]) for it in domains]
    # A batch is of one domain, whose descriptions the bi-encoder then reads once.
    batches: list[tuple[int, Ints, Ints | None]] = []
    plain = None
    if isinstance(network, Judge):
        plain = BiEncoder.unprimed(_DEEP_ENCODER, device)
        plain.transformer.in_bfloat16()
    for at, (domain, part) in enumerate(zip(domains, parts, strict=True)):
        for _ in range(lesson.epochs):
            rows: Ints = np.arange(len(part))
            asked = None
            if plain:
                rows, asked = _pairs(part, _similarity(plain, part, domain.aspects), random)
            count = max(len(rows) // lesson.batch, 1)
            for chosen in np.array_split(random.permutation(len(rows)), count):
                batches.append((at, rows[chosen], None if asked is None else asked[chosen]))

    def loss_of(chosen: Ints) -> Tensor:
        at, rows, asked = batches[chosen[0]]
        batch, aspects = parts[at].take(rows), domains[at].aspects
        if asked is not None:
            varied = [vary(aspects[it], random) for it in asked]
            logits = network(batch.texts, batch.corpus, varied)
            return opinion_loss(logits, batch.about(asked[:, None]))
        # Opinions on an aspect that is left out teach what "unlisted" means.
        kept = random.permutation(len(aspects))[: max(3, len(aspects) - random.integers(3))]
        logits = network(batch.corpus.compact(), [vary(aspects[it], random) for it in kept])
        return opinion_loss(logits, batch.about(np.tile(kept, (len(rows), 1))))

    steps = len(batches)
    schedule = Schedule(batch_size=1, rate=lesson.rate, min_epoch_steps=1, max_epoch_examples=steps)
    return next(epochs(network, loss_of, steps, schedule, random, tell, clip=2.0))


@torch.inference_mode()
def _similarity(encoder: BiEncoder, part: Supervision, aspects: Sequence[Aspect]) -> Floats:
    def vectors(corpus: Corpus) -> Floats:
        return unit(corpus.sentences.reduce(np.add, encoder.states(corpus).cpu().numpy()))

    rows = np.array_split(np.arange(len(part)), 6)
    sentences = np.concatenate([vectors(part.corpus.take(it).compact()) for it in rows])
    return (
        sentences
        @ vectors(split([describe(it) for it in aspects], whole=True, rules=RICH_ENGLISH)).T
    )


def _pairs(part: Supervision, similarity: Floats, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Each sentence with its own aspects, and most with a near miss, as a shortlist would give."""
    asked = part.presence[:, :-1] > 0
    odds = softmax(np.where(asked, -1, similarity) / 0.04, axis=1)
    misses = (odds / random.exponential(size=odds.shape)).argmax(1)
    rows = np.flatnonzero(~asked.any(1) | (random.random(len(asked)) < 0.7))
    asked[rows, misses[rows]] = True
    sentences, aspects = np.nonzero(asked)
    return sentences, aspects


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=PRIMINGS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    plan, (threads, device) = PRIMINGS[args.name], resolve_runtime(args.threads, "auto")
    with seeded(0, threads) as random, ProgressBar() as bar:
        network = plan.network(plan.base, plan.layers, plan.rank)
        for lesson in plan.lessons:
            task = bar.add_task(", ".join(lesson.folders), total=1)
            loss = prime(network, lesson, device, random, partial(_show, bar, task))
    network.transformer.shrink(plan.kept)
    network.write(args.file)
    print(f"Wrote {args.file}. The last lesson's mean loss was {loss:.3f}.")


def _show(bar: ProgressBar, task: TaskID, share: float) -> None:
    bar.update(task, completed=share)


if __name__ == "__main__":
    main()
