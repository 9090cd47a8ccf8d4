"""The opinions in a sample of sentences, read by the primed bi-encoder with no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import torch

from absa_core.common import outputs
from absa_core.common.arrays import Floats, Ints, ranges, unit
from absa_core.common.progress import Progress, no_progress
from absa_core.config import DecodeSettings, TeacherSettings
from absa_core.errors import InputError
from absa_core.grouping.opinions import group_opinions
from absa_core.inference.decoding import Opinions, decode
from absa_core.networks.primed import BiEncoder, describe
from absa_core.records import POLARITIES, SENTIMENTS, Aspect
from absa_core.seeds.found import Found
from absa_core.teaching.primed_teachers import by_length
from absa_core.text.corpus import Corpus
from absa_core.text.language import detect
from absa_core.text.rules import ENGLISH, RICH_ENGLISH
from absa_core.text.sentences import split

SENTENCES = 4_000
REASONS = 4
_ABSENT = -12.0


@dataclass(frozen=True, slots=True)
class Preview:
    """`states` has a row for each token of `sample`, whose `reviews` index `texts`."""

    network: BiEncoder
    texts: Sequence[str]
    sample: Corpus
    states: Floats

    @classmethod
    def of(cls, texts: Sequence[str], teachers: TeacherSettings, progress: Progress) -> Self:
        random = np.random.default_rng(0)
        texts = [texts[it] for it in random.permutation(len(texts))[:SENTENCES]]
        corpus = split(texts, rules=RICH_ENGLISH)
        readable = np.array([it in (ENGLISH, None) for it in detect(texts, corpus, [ENGLISH])])
        english = np.flatnonzero(readable[corpus.reviews])
        if 2 * len(english) <= len(corpus):
            raise InputError(
                "Most of the reviews are not in English, and only English ones can be previewed. "
                "Write aspects.yaml yourself, or start from `absa init --template`."
            )
        sample = corpus.take(english).sample(SENTENCES, random)
        network = BiEncoder.read(teachers.preview, "cpu", teachers.preview_model)
        return cls(network, texts, sample, _states(network, sample, progress))

    def opinions(self, aspects: Sequence[Aspect] = ()) -> tuple[pd.DataFrame, Opinions]:
        """As rows for `group_opinions`, and as decoded. With no aspects, every opinion is found."""
        logits = self.logits(aspects or [Aspect("anything", ())])
        if not aspects:
            logits[:, outputs.SHARED :] = _ABSENT
        found = decode(logits, self.sample, DecodeSettings(), exhaustive=not aspects)
        found = found.take((found.aspects < len(aspects)) | (found.scores > 0.5))
        names = {number: aspect.name for number, aspect in enumerate(aspects)}
        reviews = self.sample.reviews[found.sentences]
        starts, ends = (it[found.sentences].tolist() for it in self.sample.spans())
        columns = {
            "review": reviews,
            "aspect": [names.get(it) for it in found.aspects.tolist()],
            "sentiment": np.array(SENTIMENTS)[found.sentiments.argmax(1)],
            "language": ENGLISH,
            "sentence": self._cut(reviews, starts, ends),
            "sentence_start": starts,
        }
        for name, (first, last) in (("target", found.targets.T), ("opinion", found.words.T)):
            start, end = self.sample.starts[first], self.sample.ends[last - 1]
            span = {name: self._cut(reviews, start.tolist(), end.tolist())}
            span |= {f"{name}_start": start.tolist(), f"{name}_end": end.tolist()}
            columns |= {key: pd.Series(it).where(last > first) for key, it in span.items()}
        return pd.DataFrame(columns), found

    def findings(self, aspects: Sequence[Aspect]) -> dict[str, Found]:
        """By aspect, and under "" for the complaints that fit none."""
        rows = self.opinions(aspects)[0]
        rows = rows[rows["aspect"].notna() | (rows["sentiment"] == "negative")]
        groups = group_opinions(rows[rows["sentiment"].isin(POLARITIES)])
        table = groups.table.assign(uses=groups.members.value_counts())
        table = table.sort_values(["vague", "uses"], ascending=[True, False], kind="stable")
        opinions, owners = rows["aspect"].fillna("").value_counts(), table["aspect"].fillna("")
        reasons = table["reason"].groupby(owners).unique()
        return {
            name: Found(int(opinions.get(name, 0)), list(reasons.get(name, ()))[:REASONS])
            for name in (*(it.name for it in aspects), "")
        }

    @torch.inference_mode()
    def logits(self, aspects: Sequence[Aspect]) -> Floats:
        weight, bias = self.network.output_layer(aspects)
        return np.asarray(self.states @ weight.numpy().T + bias.numpy())

    def of_spans(self, spans: Ints) -> Floats:
        """A vector for each pair of token places: zeros for an empty one."""
        words = self.sample.sentences.cut(*spans.T)
        return unit(words.reduce(np.add, self.states[ranges(*spans.T)]))

    def of_texts(self, texts: Sequence[str]) -> Floats:
        """A vector for each text, read as an aspect's description is."""
        corpus = split(texts, whole=True, rules=RICH_ENGLISH)
        return unit(corpus.sentences.reduce(np.add, _states(self.network, corpus)))

    def of_aspects(self, aspects: Sequence[Aspect]) -> Floats:
        vectors = self.of_texts([describe(it) for it in aspects])
        return unit(vectors - vectors.mean(axis=0))

    def _cut(self, reviews: Ints, starts: list[int], ends: list[int]) -> list[str]:
        return [self.texts[it][a:b] for it, a, b in zip(reviews, starts, ends, strict=True)]


@torch.inference_mode()
def _states(network: BiEncoder, corpus: Corpus, progress: Progress = no_progress) -> Floats:
    states = np.zeros((len(corpus.starts), network.transformer.width), np.float32)
    batches = by_length(corpus.sentences.lengths, "cpu")
    for done, rows in enumerate(batches, 1):
        states[corpus.sentences.positions(rows)] = network.states(corpus.take(rows).compact())
        progress(done / len(batches))
    return states
