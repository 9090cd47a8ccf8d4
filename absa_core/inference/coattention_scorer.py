"""The scorer of `paper`, and of every model of format 1: two CNNs, a tagger and co-attention."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from absa_core.common.arrays import Ints, ranges
from absa_core.common.tensors import torch_threads
from absa_core.inference.decoding import Opinions
from absa_core.networks.cnn import SentenceCNN
from absa_core.networks.coattention import CoAttention
from absa_core.networks.tagger import Tagger
from absa_core.records import SENTIMENTS
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Mentions, Spans, runs
from absa_core.text.vocabulary import Vocabulary
from absa_core.text.word_vectors import read_vectors

# The least chances at which a word is a target, and a sentence without one has an aspect.
_TARGET, _DOUBTFUL_TARGET = 0.55, 0.2
_IMPLICIT, _CLEAR = 0.45, 0.75


@dataclass(frozen=True, slots=True)
class CoAttentionScorer:
    vocabulary: Vocabulary
    vectors: Tensor
    aspect: SentenceCNN
    sentiment: SentenceCNN
    tagger: Tagger
    attention: CoAttention

    @classmethod
    def read(cls, folder: Path) -> "CoAttentionScorer":
        vocabulary, vectors = read_vectors(folder)
        return cls(
            vocabulary,
            torch.from_numpy(vectors),
            SentenceCNN.read(folder / "aspect.safetensors"),
            SentenceCNN.read(folder / "sentiment.safetensors"),
            Tagger.read(folder / "tagger.safetensors"),
            CoAttention.read(folder / "co-attention.safetensors"),
        )

    def opinions(self, corpus: Corpus) -> Opinions:
        """Each target's opinion, and for a sentence with no target the sentence's own."""
        words = self.vocabulary.words(corpus)
        tags = self.tagger.predict(self.vectors, words)
        rest = np.flatnonzero(words.reduce(np.maximum, tags.presence) <= _TARGET)
        terms = self.vocabulary.merge(words.take(rest))
        about = self.aspect.predict(self.vectors, terms)
        # Presence was learnt from the words that name an aspect, so it understates implicit ones.
        whole = np.zeros((len(words), about.classes.shape[1]), np.float32)
        whole[rest] = about.classes * np.sqrt(about.presence[:, None])

        # Where a sentence is clearly about an aspect, a doubtful word will do as its target.
        needed = np.where(whole.max(1) > _CLEAR, _DOUBTFUL_TARGET, _TARGET)[words.owners]
        # A target never takes half of a compound.
        compounds = np.cumsum(~corpus.hyphenated)
        spans = runs(words, np.bincount(compounds, tags.presence > needed)[compounds] > 0)
        places, tokens = ranges(spans.starts, spans.ends), words.cut(spans.starts, spans.ends)
        aspects = tokens.reduce(np.add, tags.classes[places] * tags.presence[places, None])
        aspects *= (tokens.reduce(np.maximum, tags.presence[places]) / aspects.sum(1))[:, None]
        aspects = np.maximum(aspects, whole[spans.sentences])
        mentions = Mentions.around(words, spans, self.attention.context_words)
        sentiments = self.attention.predict(self.vectors, mentions)

        implicit = np.flatnonzero(
            (whole[rest].max(1) > _IMPLICIT) & ~np.isin(rest, spans.sentences)
        )
        sentiment = self.sentiment.predict(self.vectors, terms.take(implicit)).with_none()
        # With neither a target nor a judgement, there is no opinion.
        judged = sentiment.argmax(1) != SENTIMENTS.index("neutral")
        implicit, sentiment = rest[implicit[judged]], sentiment[judged]

        about_all = np.concatenate([aspects, whole[implicit]])
        nowhere = np.zeros((len(about_all), 2), np.int64)
        return Opinions(
            np.append(spans.sentences, implicit),
            about_all.argmax(1),
            about_all.max(1).clip(max=1),
            np.concatenate([sentiments, sentiment]),
            np.concatenate([np.column_stack([spans.starts, spans.ends]), nowhere[len(spans) :]]),
            nowhere,
        )

    def classify(self, corpus: Corpus) -> tuple[Ints, Ints]:
        terms = self.vocabulary.merge(self.vocabulary.words(corpus))
        about, said = (
            it.predict(self.vectors, terms).classes for it in (self.aspect, self.sentiment)
        )
        return about.argmax(1), said.argmax(1)

    def target_sentiments(self, corpus: Corpus, spans: Spans) -> Ints:
        words = self.vocabulary.words(corpus)
        mentions = Mentions.around(words, spans, self.attention.context_words)
        chosen: Ints = self.attention.predict(self.vectors, mentions).argmax(1)
        return chosen

    def one_thread(self) -> AbstractContextManager[None]:
        return torch_threads(1)
