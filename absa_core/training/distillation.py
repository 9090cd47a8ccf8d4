"""Teach the CNN to give the transformer student's logits."""

from collections.abc import Container, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from scipy.special import expit, softmax
from torch import Tensor

from absa_core.common import outputs
from absa_core.common.arrays import Floats, Ints, Ragged, draw, same_length_batches, standardise
from absa_core.common.progress import Progress
from absa_core.common.tensors import to_device_of
from absa_core.config import CnnSettings, Schedule
from absa_core.inference.runtime import TransformerRuntime, by_word
from absa_core.networks.students import WordCNN
from absa_core.teaching.leanings import Leanings
from absa_core.teaching.primer import primer_corpus
from absa_core.teaching.supervision import Supervision
from absa_core.text.corpus import Corpus
from absa_core.text.rules import TextRules
from absa_core.text.vocabulary import RESERVED, Vocabulary
from absa_core.training.loop import drop_words, epochs
from absa_core.training.loss import opinion_loss

_UNSEEN, _CHUNK, _BATCH_WORDS = 2000, 1000, 768
_MAX_SPARE, _MIN_WORDS = 100_000, 3
_LEANING_SPREAD = 5
"""Of the one column that the ratings fill, beside the hundreds of the transformer's."""


def transfer_set(
    corpus: Corpus, rules: TextRules, settings: CnnSettings, random: np.random.Generator
) -> tuple[Corpus, Corpus, Corpus]:
    """Sentences to learn from first, those to choose the rest from, and some held out.

    The first include some of the primer. A corpus that leaves no choice is filled up from it.
    """
    order, count = random.permutation(len(corpus)), settings.sentences
    unseen, rows = np.split(order, [min(_UNSEEN, max(1, len(order) // 10))])
    if len(rows) > count:
        count = max(1, round(settings.drawn_share * count))
    own, spare = corpus.take(rows[:count]).compact(), corpus.take(rows[count:][:_MAX_SPARE])
    lacking = max(count - len(own), round(settings.primer_share * settings.sentences))
    primer = primer_corpus(rules).sample(lacking, random)
    return Corpus.join([own, primer]), spare, corpus.take(unseen)


def doubtful(doubts: Floats, lengths: Ints, count: int, random: np.random.Generator) -> Ints:
    """`count` rows, drawn by how much there is to learn for the time that reading them takes."""
    weights = by_word(doubts, lengths) ** 2 * (lengths >= _MIN_WORDS)
    return draw(weights + 1e-12, count, random)


def vocabulary_of(corpus: Corpus, rules: TextRules, common: Sequence[str], size: int) -> Vocabulary:
    """A word that only one review uses is left out: it may be a name."""
    words = dict.fromkeys([*corpus.repeated_words(), *primer_corpus(rules).words, *common])
    return Vocabulary([*RESERVED, *list(words)[:size]])


def word_states(teacher: TransformerRuntime, vocabulary: Vocabulary, threads: int) -> Floats:
    """The transformer's state for each word by itself."""
    terms = vocabulary.terms
    with ThreadPoolExecutor(threads) as pool:
        parts = pool.map(
            teacher.states, (terms[at : at + _CHUNK] for at in range(0, len(terms), _CHUNK))
        )
        states = standardise(np.concatenate(list(parts)))
    states[: len(RESERVED)] = 0
    return states


def with_leanings(states: Floats, leanings: Floats) -> Floats:
    """Each word's state, and beside it how the word leans in the ratings."""
    known = leanings[len(RESERVED) :]
    column = np.pad(_LEANING_SPREAD * known / max(known.std(), 1e-9), (len(RESERVED), 0))
    return np.column_stack([states, column]).astype(np.float32)


def leaning(
    logits: Floats, corpus: Corpus, leanings: Leanings, weight: float, turns: Container[str]
) -> Floats:
    """The logits, moved by what the ratings say of wordings that the transformer never learnt.

    A sentence with one of the words `turns` stays, since its opinions may lean opposite ways.
    """
    pooled = outputs.Pooled.of(logits, corpus.sentences)
    change = weight * leanings.logits(corpus, pooled)
    change[corpus.holding(turns)] = 0
    moved = logits.copy()
    moved[:, outputs.SENTIMENT] += change[corpus.sentences.owners]
    return moved


def taught(teacher: TransformerRuntime, corpus: Corpus, threads: int, progress: Progress) -> Floats:
    rows, parts = np.array_split(np.arange(len(corpus)), -(-len(corpus) // _CHUNK)), []
    with ThreadPoolExecutor(threads) as pool:
        for part in pool.map(lambda some: teacher.logits(corpus.take(some)), rows):
            parts.append(part)
            progress(len(parts) / len(rows))
    return np.concatenate(parts)


def as_supervision(logits: Floats, corpus: Corpus) -> Supervision:
    presence, sentiments = outputs.Pooled.of(logits, corpus.sentences).probabilities()
    spans = expit(logits[:, [outputs.TARGET, outputs.OPINION]])
    return Supervision(
        [""] * len(corpus),
        corpus,
        presence,
        sentiments * np.sqrt(presence)[:, :, None],
        spans,
        expit(logits[:, outputs.links(logits.shape[1])]),
        softmax(logits[:, outputs.SENTIMENT], axis=1) * spans.max(1, keepdims=True),
    )


def fit(
    states: Floats,
    vocabulary: Vocabulary,
    settings: CnnSettings,
    device: str,
    random: np.random.Generator,
    corpus: Corpus,
    logits: Floats,
    schedule: Schedule,
    progress: Progress,
) -> tuple[WordCNN, list[float]]:
    """The schedule's examples are whole batches, each of sentences of one length."""
    network = WordCNN(torch.from_numpy(states), logits.shape[1], settings).to(device)
    whole, words = as_supervision(logits, corpus), vocabulary.words(corpus)
    batches = [
        (words.take(rows), whole.take(rows))
        for rows in same_length_batches(words.lengths, _BATCH_WORDS)
    ]
    usual = len(corpus) / len(batches)

    def loss_of_batch(rows: Ragged, wanted: Supervision) -> Tensor:
        noisy = drop_words(rows, settings.word_dropout, random).values.reshape(len(rows), -1)
        found = network(to_device_of(network.states, noisy))
        return opinion_loss(found.flatten(0, 1), wanted) * len(rows) / usual

    def loss_of(chosen: Ints) -> Tensor:
        return torch.stack([loss_of_batch(*batches[it]) for it in chosen]).mean()

    return network, list(
        epochs(network, loss_of, len(batches), schedule, random, progress, clip=2.0)
    )
