"""An unprimed sentence encoder as a teacher: how near a sentence's words are to each aspect.

Priming teaches what an opinion is, at the cost of some of what words mean. This teacher has only
the meanings: it knows that tuna is nearer to "sushi" than to "sake", and nothing of opinions.
"""

from collections.abc import Sequence

import numpy as np
import torch

from absa_core.common.arrays import Floats, Ints, leads, unit
from absa_core.common.progress import Progress, no_progress
from absa_core.networks.primed import BiEncoder, describe
from absa_core.records import Aspect
from absa_core.teaching.primed_teachers import by_length
from absa_core.text.corpus import Corpus
from absa_core.text.rules import ANY_LANGUAGE
from absa_core.text.sentences import split

_RIVAL = Aspect("opinion", ("good", "bad", "love", "terrible"))
"""It takes the words that judge, which would otherwise count for one aspect or another."""
_NAME_WEIGHT, _SENTENCE_WEIGHT = 0.3, 0.22
_MAX_SEEDS = 30


@torch.inference_mode()
def nearness(
    network: BiEncoder, corpus: Corpus, aspects: Sequence[Aspect], progress: Progress = no_progress
) -> tuple[Floats, Ints, Floats]:
    """For each sentence and aspect, how clearly a word favours that aspect, and which word it is.

    The word is given by its place in the sentence, or -1 if none favours the aspect. The third
    array is each sentence's mean state.

    A word is compared in its context with the seeds and with the description, and by itself with
    the seeds. Cosines are scaled by their spread, so that one weight serves any encoder.
    """
    corpus, aspects = corpus.compact(), [*aspects, _RIVAL]
    seeds = [_vectors(network, [it.name, *it.seeds[:_MAX_SEEDS]]) for it in aspects]
    described = unit(_vectors(network, [describe(it) for it in aspects]))
    compared = np.concatenate([_centres(seeds), described])

    in_context = np.zeros((len(corpus.starts), len(compared)), np.float32)
    meanings = np.zeros((len(corpus), network.transformer.width), np.float32)
    batches = by_length(corpus.sentences.lengths, network.log_scales.device.type)
    for done, rows in enumerate(batches, 1):
        batch = corpus.take(rows).compact()
        states = network.states(batch).float().cpu().numpy()
        in_context[corpus.sentences.positions(rows)] = unit(states) @ compared.T
        meanings[rows] = unit(batch.sentences.reduce(np.add, states))
        progress(done / len(batches))

    words = _vectors(network, corpus.words)
    usual = words.mean(0)
    alone = unit(words - usual) @ _centres([it - usual for it in seeds]).T
    views: list[Floats] = [*np.split(in_context, 2, axis=1), alone[corpus.sentences.values]]
    by_word = np.mean([it / _spread(it - it.mean(1, keepdims=True)) for it in views], axis=0)
    lead, sentences = leads(by_word), corpus.sentences
    clearest = sentences.reduce(np.maximum, lead).clip(min=0)
    places = (np.arange(len(lead)) - sentences.bounds[sentences.owners])[:, None]
    nearest = sentences.reduce(np.maximum, np.where(lead == clearest[sentences.owners], places, -1))
    whole = meanings @ described.T
    found: Floats = np.sqrt(clearest) + _SENTENCE_WEIGHT * (whole - whole.mean()) / _spread(whole)
    return found[:, :-1], nearest[:, :-1], meanings


def _vectors(network: BiEncoder, texts: Sequence[str]) -> Floats:
    """The mean state of each text's words, or zeros if it has none."""
    corpus = split(texts, whole=True, rules=ANY_LANGUAGE)
    filled = np.flatnonzero(corpus.sentences.lengths)
    vectors = np.zeros((len(texts), network.transformer.width), np.float32)
    for rows in by_length(corpus.sentences.lengths[filled], network.log_scales.device.type):
        batch = corpus.take(filled[rows]).compact()
        sums = batch.sentences.reduce(np.add, network.states(batch).float().cpu().numpy())
        vectors[filled[rows]] = sums / batch.sentences.lengths[:, None]
    return vectors


def _centres(seeds: Sequence[Floats]) -> Floats:
    """Each aspect's first vector is that of its name."""
    return unit(np.stack([it.mean(0) + _NAME_WEIGHT * it[0] for it in map(unit, seeds)]))


def _spread(values: Floats) -> float:
    return max(float(values.std()), 1e-6)
