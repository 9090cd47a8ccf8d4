"""An unprimed sentence encoder as a teacher: how near a sentence's words are to each aspect.

Priming teaches what an opinion is, at the cost of some of what words mean. This teacher has only
the meanings: it knows that tuna is nearer to "sushi" than to "sake", and nothing of opinions.
"""

from collections.abc import Sequence

import numpy as np

from absa_core.common.arrays import Floats, Ints, leads, unit
from absa_core.networks.primed import BiEncoder, describe
from absa_core.records import Aspect
from absa_core.teaching.states import mean_states
from absa_core.text.corpus import Corpus

_RIVAL = Aspect("opinion", ("good", "bad", "love", "terrible"))
"""It takes the words that judge, which would otherwise count for one aspect or another."""
_NAME_WEIGHT, _SENTENCE_WEIGHT = 0.3, 0.22
_MAX_SEEDS = 30


def nearness(
    network: BiEncoder, corpus: Corpus, states: Floats, words: Floats, aspects: Sequence[Aspect]
) -> tuple[Floats, Ints, Floats]:
    """For each sentence and aspect, how clearly a word favours that aspect, and which word it is.

    The word is given by its place in the sentence, or -1 if none favours the aspect. The third
    array is each sentence's mean state. `states` and `words` are the network's, for each token in
    its context and for each of the corpus's words alone.

    A word is compared in its context with the seeds and with the description, and by itself with
    the seeds. Cosines are scaled by their spread, so that one weight serves any encoder.
    """
    aspects = [*aspects, _RIVAL]
    seeds = [mean_states(network, [it.name, *it.seeds[:_MAX_SEEDS]]) for it in aspects]
    described = unit(mean_states(network, [describe(it) for it in aspects]))
    compared = np.concatenate([_centres(seeds), described])

    tokens = states.astype(np.float32)
    meanings = unit(corpus.sentences.reduce(np.add, tokens))
    in_context = unit(tokens) @ compared.T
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


def _centres(seeds: Sequence[Floats]) -> Floats:
    """Each aspect's first vector is that of its name."""
    return unit(np.stack([it.mean(0) + _NAME_WEIGHT * it[0] for it in map(unit, seeds)]))


def _spread(values: Floats) -> float:
    return max(float(values.std()), 1e-6)
