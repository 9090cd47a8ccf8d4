"""The label table as arrays, one entry a sentence or a word. NaN stands for "no view"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Floats, Ints, Ragged
from absa_core.records import SENTIMENTS
from absa_core.teaching.table import UNLISTED, by_sentence
from absa_core.text.corpus import Corpus
from absa_core.text.rules import RICH_ENGLISH
from absa_core.text.sentences import split

_FULL_STOPS = (".", "!", "?", "...")


@dataclass(frozen=True, slots=True)
class Supervision:
    """`presence` and `sentiments` are laid out as in `Pooled`, and the rest by word.

    A distribution over sentiments is scaled by how much it should count. `spans` has the columns
    `TARGET` and `OPINION`.
    """

    texts: list[str]
    corpus: Corpus
    presence: Floats
    sentiments: Floats
    spans: Floats
    links: Floats
    word_sentiments: Floats

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Ints) -> "Supervision":
        words = self.corpus.sentences.positions(rows)
        return Supervision(
            [self.texts[row] for row in rows],
            self.corpus.take(rows),
            self.presence[rows],
            self.sentiments[rows],
            self.spans[words],
            self.links[words],
            self.word_sentiments[words],
        )

    def paired(self, joints: Sequence[str]) -> "Supervision":
        """The first sentences joined two by two. Each joint stands for a first one's last mark."""
        corpus, bounds, pairs = self.corpus, self.corpus.sentences.bounds, len(joints)
        firsts = np.append(np.arange(0, 2 * pairs, 2), np.arange(2 * pairs, len(self)))
        values = corpus.sentences.values.copy()
        for pair, last in enumerate(bounds[1 : 2 * pairs : 2] - 1):
            if corpus.words[values[last]] in _FULL_STOPS:
                values[last] = len(corpus.words) + pair
        joined = replace(
            corpus,
            words=[*corpus.words, *joints],
            sentences=Ragged(values, np.append(bounds[firsts], len(values))),
            reviews=corpus.reviews[firsts],
        )
        presence = np.maximum.reduceat(self.presence, firsts)
        sure = np.nan_to_num(self.presence)[:, :, None]
        said = np.add.reduceat(self.sentiments * sure, firsts)
        said *= (np.nan_to_num(presence) / said.sum(2).clip(min=1e-9))[:, :, None]
        texts = [self.texts[it] for it in firsts]
        return replace(self, texts=texts, corpus=joined, presence=presence, sentiments=said)

    def about(self, aspects: Ints) -> "Supervision":
        """Keep, of each sentence, the aspects in its row of `aspects`."""
        kept = np.pad(aspects, ((0, 0), (0, 1)), constant_values=self.links.shape[1])
        return replace(
            self,
            presence=np.take_along_axis(self.presence, kept, 1),
            sentiments=np.take_along_axis(self.sentiments, kept[:, :, None], 1),
            links=np.take_along_axis(self.links, aspects[self.corpus.sentences.owners], 1),
        )


def supervision(labels: pa.Table, aspects: Sequence[str], rules: int = RICH_ENGLISH) -> Supervision:
    """Sentences with no word are left out."""
    grouped = by_sentence(labels)
    texts = list(grouped)
    corpus = split(texts, whole=True, rules=rules)
    column = {name: at for at, name in enumerate(aspects)} | {UNLISTED: len(aspects)}
    count, words, bounds = len(aspects), len(corpus.starts), corpus.sentences.bounds
    presence = np.zeros((len(texts), count + 1), np.float32)
    sentiments = np.zeros((len(texts), count + 1, len(SENTIMENTS)), np.float32)
    spans, links, by_word = (
        np.zeros((words, it), np.float32) for it in (2, count, len(SENTIMENTS))
    )
    for at, rows in enumerate(grouped.values()):
        mine = slice(bounds[at], bounds[at + 1])
        for row in rows:
            sure, aspect = row["confidence"], column.get(row["aspect"], count)
            said = sure * np.array([row[name] or 0 for name in SENTIMENTS], np.float32)
            presence[at, [aspect, count]] = presence[at, [aspect, count]].clip(min=sure)
            sentiments[at, [aspect, count]] += said
            for kind, name in enumerate(("target", "opinion")):
                start, end = row[f"{name}_start"] or 0, row[f"{name}_end"] or 0
                inside = (corpus.starts[mine] < end) & (corpus.ends[mine] > start)
                places = bounds[at] + np.flatnonzero(inside)
                spans[places, kind] = 1
                by_word[places] += said
                if aspect < count:
                    links[places, aspect] = links[places, aspect].clip(min=sure)
        for kind, name in enumerate(("target", "opinion")):
            if any(row[f"{name}_end"] is None for row in rows):
                spans[mine, kind] = links[mine] = np.nan
        if any(row["aspect"] is None for row in rows):
            presence[at] = links[mine] = np.nan
    sentiments *= (np.nan_to_num(presence) / sentiments.sum(2).clip(min=1e-6))[:, :, None]
    by_word /= by_word.sum(1, keepdims=True).clip(min=1)
    whole = Supervision(texts, corpus, presence, sentiments, spans, links, by_word)
    return whole.take(np.flatnonzero(corpus.sentences.lengths))
