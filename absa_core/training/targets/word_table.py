"""Word vectors for a co-attention network that is trained without seed words."""

from pathlib import Path

import numpy as np

from absa_core.common.arrays import Floats, unit
from absa_core.common.linear import main_axes
from absa_core.config import Settings
from absa_core.readers.vectors import read_vectors
from absa_core.teaching.encode import list_words, open_encoder, word_vectors
from absa_core.text.corpus import Corpus
from absa_core.text.english import CONTRASTS, NEGATORS
from absa_core.text.vocabulary import RESERVED, Vocabulary
from absa_core.topics.train import count_terms, train_embedding

_LENGTH = 6.0
# Attention scores pass through tanh, so the network alone can mute a word only so far.
_FUNCTION_WORD = 0.5


def word_table(
    corpus: Corpus, given: Path | None, settings: Settings, *, seed: int, threads: int, device: str
) -> tuple[Vocabulary, Floats]:
    """The given vectors and the encoder's, side by side; with neither, the corpus's own."""
    views: list[tuple[list[str], Floats]] = [read_vectors(given)] if given else []
    if settings.encode.encoder:
        frequent = corpus.repeated_words()
        encoder = open_encoder(
            settings.encode.encoder, classifier=False, device=device, probes=corpus.words
        )
        words = list_words(encoder, frequent)
        encoded = word_vectors(encoder, words, settings.encode)
        views.append((words, main_axes(encoded, settings.teach.encoder_dimensions)))
    if not views:
        terms, sentences, _ = count_terms(corpus, [], [], settings.topics)
        no_seeds = np.zeros((0, 3), np.int32)
        own, _ = train_embedding(
            terms, sentences, corpus.reviews, no_seeds, settings.topics, seed=seed, threads=threads
        )
        views.append((terms.terms, own.vectors))
    vocabulary = Vocabulary.of(word for words, _ in views for word in words if " " not in word)
    columns = []
    for words, vectors in views:
        column = np.zeros((len(vocabulary), vectors.shape[1]), np.float32)
        column[vocabulary.look_up(words)] = _LENGTH / len(views) ** 0.5 * unit(vectors)
        columns.append(column)
    table = np.hstack(columns)
    table[~(vocabulary.content | vocabulary.among(NEGATORS | CONTRASTS))] *= _FUNCTION_WORD
    table[: len(RESERVED)] = 0
    return vocabulary, table
