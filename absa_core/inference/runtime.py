"""The stored students, run by ONNX Runtime."""

from collections.abc import Sequence

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged, same_length_batches
from absa_core.common.outputs import Pooled
from absa_core.networks.sessions import open_session
from absa_core.text.corpus import Corpus
from absa_core.text.subwords import Subwords
from absa_core.text.vocabulary import UNKNOWN


class _Session:
    def __init__(self, graph: bytes, batch_tokens: int) -> None:
        self._session = open_session(graph)
        self._widths = {it.name: it.shape[-1] for it in self._session.get_outputs()}
        self._batch_tokens = batch_tokens

    def __call__(self, output: str, rows: Ragged) -> Floats:
        """A row for each token. Nothing is padded, so a sentence's result is its own."""
        result = np.empty((len(rows.values), self._widths[output]), np.float32)
        values, lengths = rows.values.astype(np.int32), rows.lengths
        for batch in same_length_batches(lengths, self._batch_tokens):
            places = rows.bounds[batch, None] + np.arange(lengths[batch[0]])
            result[places] = self._session.run([output], {"tokens": values[places]})[0]
        return result


class TransformerRuntime:
    def __init__(self, graph: bytes, tokenizer: bytes) -> None:
        self._run, self.subwords = _Session(graph, 256), Subwords(tokenizer)

    def logits(self, corpus: Corpus) -> Floats:
        corpus = corpus.compact()
        return self._by_word("logits", corpus.sentences, corpus.words)

    def states(self, words: Sequence[str]) -> Floats:
        """Of each word by itself."""
        alone = Ragged(np.arange(len(words)), np.arange(len(words) + 1))
        return self._by_word("states", alone, words)

    def _by_word(self, output: str, sentences: Ragged, words: Sequence[str]) -> Floats:
        words = list(map(self.subwords.respelt, words))
        pieces = self.subwords.join(sentences, self.subwords.of_words(words))
        found = self._run(output, pieces.rows)[pieces.words.values]
        means: Floats = pieces.words.reduce(np.add, found)
        means /= pieces.words.lengths[:, None]
        return means


class CnnRuntime:
    def __init__(self, graph: bytes) -> None:
        self._run = _Session(graph, 1024)

    def logits(self, words: Ragged) -> Floats:
        return self._run("logits", words)


def doubts(logits: Floats, words: Ragged) -> Floats:
    """For each sentence, how many of the CNN's answers are likely to be wrong.

    A word that it does not know may hide an opinion, and counts by its share of the sentence.
    """
    presence, sentiments = Pooled.of(logits, words).probabilities()
    wrong = np.minimum(presence, 1 - presence) + presence * (1 - sentiments.max(2))
    unknown = words.reduce(np.add, (words.values == UNKNOWN).astype(np.float32))
    found: Floats = wrong[:, :-1].sum(1) + 2 * unknown / words.lengths.clip(min=1)
    return found


def by_word(doubts: Floats, lengths: Ints) -> Floats:
    """Doubts for the time that the transformer takes. A sentence itself costs about three words."""
    return doubts / (lengths + 3)
