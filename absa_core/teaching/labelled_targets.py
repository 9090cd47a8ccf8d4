"""The user's target labels as token spans."""

from dataclasses import dataclass

import numpy as np

from absa_core.errors import InputError
from absa_core.records import SENTIMENTS, Label, LabelledSet
from absa_core.teaching.target_examples import TargetExamples
from absa_core.text.corpus import Corpus
from absa_core.text.rules import PLAIN_ENGLISH
from absa_core.text.sentences import split
from absa_core.text.spans import Mentions, Spans
from absa_core.text.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class LabelledTargets:
    """A row of `corpus` is a whole text. There is a label for each span."""

    corpus: Corpus
    spans: Spans
    labels: list[Label]

    @classmethod
    def of(cls, labelled: LabelledSet, name: str, rules: int = PLAIN_ENGLISH) -> "LabelledTargets":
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
        corpus = split([text.text for text in labelled.texts], whole=True, rules=rules)
        return cls(corpus, Spans.at_offsets(corpus, np.array(rows), starts, ends), list(labels))

    def examples(self, vocabulary: Vocabulary, reach: int) -> TargetExamples:
        classes = [SENTIMENTS.index(str(label.sentiment)) for label in self.labels]
        mentions = Mentions.around(vocabulary.words(self.corpus), self.spans, reach)
        return TargetExamples(mentions, np.eye(len(SENTIMENTS), dtype=np.float32)[classes])
