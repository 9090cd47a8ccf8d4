"""The word vectors of the papers' networks."""

import numpy as np

from absa_core.common.arrays import Floats, unit
from absa_core.text.vocabulary import PADDING, RESERVED
from absa_core.topics.embedding import Embedding

_LENGTH = 3.0


def student_vectors(embedding: Embedding) -> Floats:
    """At the precision that the model folder stores."""
    vectors = unit(embedding.vectors)
    # Punctuation is never a centre word, yet a CNN needs to tell the marks apart.
    marks = np.array([not any(map(str.isalnum, term)) for term in embedding.vocabulary.terms])
    marks[: len(RESERVED)] = True
    vectors[marks] = unit(np.random.default_rng(0).normal(size=(marks.sum(), vectors.shape[1])))
    vectors[PADDING] = 0
    return (_LENGTH * vectors).astype(np.float16)
