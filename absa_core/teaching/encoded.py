"""Sentences with the encoders' view of them, as they pass from stage to stage."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.special import expit

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.common.outputs import Pooled
from absa_core.common.stage import Job
from absa_core.config import CombineSettings
from absa_core.networks.checkpoints import Encoders
from absa_core.records import Seeds
from absa_core.storage.columns import read_columns, write_columns

if TYPE_CHECKING:
    from absa_core.teaching.states import States

_SENTENCES, _LABELS = "sentences.parquet", "encoder-labels.parquet"


@dataclass(frozen=True, slots=True)
class Encoded:
    """The texts are distinct. Each has a language, a vector, and its nearness to each aspect.

    `vectors` are the bi-encoder's, and `meanings` the unprimed one's. `nearest` is the place of the
    word that is nearest to each aspect, `presence` each aspect's chance by both encoders, and
    `labels` the bi-encoder's table.
    """

    texts: list[str]
    languages: list[str]
    vectors: Floats
    nearness: Floats
    nearest: Ints
    presence: Floats
    meanings: Floats
    labels: pa.Table

    @property
    def joint_vectors(self) -> Floats:
        """Both encoders' side by side. Labels carry further by the unprimed one, so it leads."""
        own, plain = (unit(it - it.mean(0)) for it in (self.vectors, self.meanings))
        return np.hstack([own / 2, plain])

    def take(self, rows: Ints) -> "Encoded":
        texts, languages = ([it[row] for row in rows] for it in (self.texts, self.languages))
        kept = pc.is_in(self.labels["sentence"], pa.array(texts, pa.string()))
        arrays = self.vectors[rows], self.nearness[rows], self.nearest[rows], self.presence[rows]
        return Encoded(texts, languages, *arrays, self.meanings[rows], self.labels.filter(kept))

    def followed_by(self, other: "Encoded") -> "Encoded":
        known = set(self.texts)
        other = other.take(np.flatnonzero([text not in known for text in other.texts]))
        return Encoded(
            self.texts + other.texts,
            self.languages + other.languages,
            np.concatenate([self.vectors, other.vectors]),
            np.concatenate([self.nearness, other.nearness]),
            np.concatenate([self.nearest, other.nearest]),
            np.concatenate([self.presence, other.presence]),
            np.concatenate([self.meanings, other.meanings]),
            pa.concat_tables([self.labels, other.labels]),
        )

    def write(self, folder: Path) -> None:
        write_columns(
            folder / _SENTENCES,
            text=self.texts,
            language=self.languages,
            vector=self.vectors,
            nearness=self.nearness,
            nearest=self.nearest,
            presence=self.presence,
            meaning=self.meanings,
        )
        pq.write_table(self.labels, folder / _LABELS)

    @classmethod
    def read(cls, folder: Path) -> Self:
        given = read_columns(folder / _SENTENCES)
        arrays = given["vector"], given["nearness"], given["nearest"], given["presence"]
        texts, languages = given["text"].tolist(), given["language"].tolist()
        return cls(texts, languages, *arrays, given["meaning"], pq.read_table(folder / _LABELS))


def read_by_encoders(job: Job, states: "States", seeds: Seeds, encoders: Encoders) -> Encoded:
    import torch

    from absa_core.common.tensors import torch_threads
    from absa_core.teaching.combination import unjudged
    from absa_core.teaching.nearness import nearness
    from absa_core.teaching.primed_teachers import as_labels
    from absa_core.teaching.states import readers

    texts, corpus, aspects = states.texts, states.corpus, seeds.described()
    primed, plain = readers(job, encoders)
    with torch_threads(job.threads), torch.inference_mode():
        weight, bias = (it.cpu().numpy() for it in primed.output_layer(aspects))
        near, nearest, meanings = nearness(plain, corpus, states.plain, states.alone, aspects)
    tokens = states.primed.astype(np.float32)
    logits, vectors = tokens @ weight.T + bias, unit(corpus.sentences.reduce(np.add, tokens))
    # By the default weights, so that a change to them does not make the judge read again.
    own = Pooled.of(logits, corpus.sentences).presence[:, :-1]
    presence = expit(unjudged(own, near, CombineSettings()))
    labels = as_labels(logits, texts, corpus, aspects)
    return Encoded(texts, states.languages, vectors, near, nearest, presence, meanings, labels)
