"""Sentences with the encoders' view of them, as they pass from stage to stage."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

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
from absa_core.text.rules import TextRules
from absa_core.text.sentences import split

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


def read_by_encoders(
    job: Job,
    texts: Iterable[str],
    languages: Iterable[str | None],
    seeds: Seeds,
    encoders: Encoders,
    rules: TextRules,
) -> Encoded:
    """Texts with no word are left out."""
    from absa_core.common.tensors import torch_threads
    from absa_core.networks.primed import BiEncoder
    from absa_core.teaching.combination import unjudged
    from absa_core.teaching.nearness import nearness
    from absa_core.teaching.primed_teachers import as_labels, encode

    language = dict(zip(texts, languages, strict=True))
    corpus = split(distinct := list(language), whole=True, rules=rules.version)
    filled = np.flatnonzero(corpus.sentences.lengths)
    corpus, kept, aspects = corpus.take(filled), [distinct[it] for it in filled], seeds.described()
    with torch_threads(job.threads):
        primed = BiEncoder.read(str(encoders.primed.file), job.device, str(encoders.primed.base))
        plain = BiEncoder.unprimed(str(encoders.plain), job.device)
        for network in (primed, plain):
            network.transformer.for_reading()
    # Their layers are too narrow to keep several threads busy, so the two read side by side.
    workers = min(job.threads, 2)
    with torch_threads(job.threads // workers), ThreadPoolExecutor(1) as pool:
        reading = pool.submit(encode, primed, corpus, aspects)
        if workers == 1:
            reading.result()
        near, nearest, meanings = nearness(plain, corpus, aspects, job.progress)
        logits, vectors = reading.result()
    # By the default weights, so that a change to them does not make the judge read again.
    own = Pooled.of(logits, corpus.sentences).presence[:, :-1]
    presence = expit(unjudged(own, near, CombineSettings()))
    labels = as_labels(logits, kept, corpus, aspects)
    codes = [language[it] or "" for it in kept]
    return Encoded(kept, codes, vectors, near, nearest, presence, meanings, labels)
