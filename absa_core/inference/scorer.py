"""What a model asks of its networks, whatever the recipe."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from absa_core.common.arrays import Ints
from absa_core.inference.decoding import Opinions
from absa_core.storage.model_folder import CO_ATTENTION
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Spans
from absa_core.text.vocabulary import Vocabulary


class Scorer(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    def one_thread(self) -> AbstractContextManager[None]:
        """Within it, the networks use only the calling thread."""

    def opinions(self, corpus: Corpus) -> Opinions: ...

    def classify(self, corpus: Corpus) -> tuple[Ints, Ints]:
        """One aspect and one polarity for each row."""

    def target_sentiments(self, corpus: Corpus, spans: Spans) -> Ints: ...


def open_scorer(folder: Path, files: Mapping[str, bytes], manifest: Mapping[str, Any]) -> Scorer:
    """`files` is the content of `folder`. Only the papers' networks need torch."""
    if CO_ATTENTION in files:
        from absa_core.inference.coattention_scorer import CoAttentionScorer

        return CoAttentionScorer.read(folder)
    from absa_core.inference.cascade_scorer import CascadeScorer

    return CascadeScorer(files, manifest)
