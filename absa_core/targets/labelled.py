"""People's target labels as token spans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from absa_core.errors import InputError
from absa_core.records import SENTIMENTS, Label, LabelledSet
from absa_core.targets.fitting import Examples
from absa_core.targets.mentions import Mentions, Spans
from absa_core.text.corpus import Corpus
from absa_core.text.sentences import split
from absa_core.text.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class LabelledTargets:
    """A row of `corpus` is a whole text. There is a label for each span."""

    corpus: Corpus
    spans: Spans
    labels: list[Label]

    @classmethod
    def of(cls, labelled: LabelledSet, name: str) -> "LabelledTargets":
        found = [
            (row, label, label.start, label.end)
            for row, text in enumerate(labelled.texts)
            for label in text.labels
            if label.start is not None and label.end is not None and label.sentiment
        ]
        if not found:
            raise InputError(
                f"{name} labels no target. Give a file with a text, a target (or its start and "
                "end) and a sentiment for each label."
            )
        rows, labels, starts, ends = zip(*found, strict=True)
        corpus = split([text.text for text in labelled.texts], whole=True)
        return cls(corpus, Spans.at_offsets(corpus, np.array(rows), starts, ends), list(labels))

    def examples(self, vocabulary: Vocabulary, reach: int) -> Examples:
        classes = [SENTIMENTS.index(str(label.sentiment)) for label in self.labels]
        mentions = Mentions.around(vocabulary.words(self.corpus), self.spans, reach)
        return Examples(mentions, np.eye(len(SENTIMENTS), dtype=np.float32)[classes])


def mentions_at(
    texts: Sequence[str],
    starts: Sequence[int],
    ends: Sequence[int],
    vocabulary: Vocabulary,
    reach: int,
) -> Mentions:
    """The targets `texts[i][starts[i]:ends[i]]`."""
    if isinstance(texts, str) or not len(texts) == len(starts) == len(ends):
        raise InputError(
            "Give lists of texts, starts and ends of the same length, one entry a target."
        )
    for number, (text, start, end) in enumerate(zip(texts, starts, ends, strict=True)):
        if not isinstance(text, str) or not 0 <= start < end <= len(text):
            raise InputError(
                f"Target {number} runs from {start} to {end}, which is not inside its text "
                f"{str(text)[:60]!r}. Give offsets in characters, so that text[start:end] is "
                "the target."
            )
    corpus = split(list(texts), whole=True)
    spans = Spans.at_offsets(corpus, np.arange(len(texts)), starts, ends)
    return Mentions.around(vocabulary.words(corpus), spans, reach)
