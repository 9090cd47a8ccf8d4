"""A trained model: load it, save it, and score texts with it."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.common.arrays import Floats
from absa_core.config import resolve_runtime
from absa_core.errors import InputError
from absa_core.inference.findings import Columns, find_opinions
from absa_core.inference.scorer import open_scorer
from absa_core.inference.table import found_table, opinions_of_texts, opinions_table
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.readers.reviews.texts import are_texts, as_reviews
from absa_core.records import POLARITIES, SENTIMENTS
from absa_core.storage import model_folder
from absa_core.storage.atomic import atomic_folder
from absa_core.storage.cell_text import storable
from absa_core.storage.columns import read_columns
from absa_core.text.rules import ENGLISH, PLAIN_ENGLISH, TextRules
from absa_core.text.sentences import split
from absa_core.text.spans import spans_at

# Large enough to share the work per distinct word, small enough to keep memory flat.
_BATCH_BYTES = 500_000
_ROW_BYTES, _SHARED_BYTES = 50, 20_000


class Model:
    """Get one from `train` or `load`. It holds all it needs in memory, and runs on the CPU."""

    def __init__(self, folder: Path) -> None:
        self.manifest: dict[str, Any] = model_folder.read_manifest(folder)
        self.version: str = self.manifest["model_version"]
        self.aspects: list[str] = list(self.manifest["seeds"]["aspects"])
        self._topics = read_columns(folder / model_folder.TOPICS)
        # Kept as read, so that a saved copy has the same hashes under any version of the libraries.
        names = (model_folder.MANIFEST, *model_folder.files_of(self.manifest))
        self._files = {name: (folder / name).read_bytes() for name in names}
        self._scorer = open_scorer(folder, self._files, self.manifest)
        stored = self.manifest.get("text")
        self._rules = TextRules.from_json(stored) if stored else None
        self._tokeniser = self._rules.version if self._rules else PLAIN_ENGLISH
        self.languages: list[str] = list(self._rules.languages) if self._rules else [ENGLISH]

    def __repr__(self) -> str:
        return f"Model(version={self.version!r}, aspects={self.aspects!r})"

    def save(self, folder: str | Path) -> None:
        """Write the model to a new or empty folder, or in the place of another model."""
        model_folder.check_destination(folder)
        with atomic_folder(folder, keep=model_folder.foreign_files) as new:
            for name, content in self._files.items():
                (new / name).write_bytes(content)

    def analyze(
        self, texts: Any, *, min_score: float = 0.0, threads: int | None = None
    ) -> pa.Table:
        """Return the opinions table of a list of texts, a DataFrame or what `read_reviews` gave.

        Opinions whose aspect or sentiment score is under `min_score` are left out.
        """
        if not 0 <= min_score <= 1:
            raise InputError(f"min_score is {min_score}. Give a probability from 0 to 1.")
        threads, _ = resolve_runtime(threads, "cpu")

        def find(given: Sequence[str | None]) -> Columns:
            with self._scorer.one_thread():
                return find_opinions(self._scorer, self._rules, self.aspects, given, min_score)

        def score(batch: pa.Table) -> pa.Table:
            return opinions_table(batch, found_table(find(batch["text"].to_pylist())), self.version)

        if _are_few(texts):
            given = [text and storable(text) for text in texts]
            return opinions_of_texts(given, find(given), self.version)
        batches = _batches(as_reviews(texts), threads)
        if len(batches) == 1:
            return score(batches[0])
        # Each batch has one core to itself: splitting text gains nothing from a network's threads.
        with self._scorer.one_thread(), ThreadPoolExecutor(threads) as pool:
            return pa.concat_tables(pool.map(score, batches))

    def classify(self, texts: Any) -> pa.Table:
        """Give each text as a whole one aspect, and `positive` or `negative`."""
        parts = []
        for batch in _batches(as_reviews(texts), 1):
            about, said = self._scorer.classify(
                split(_strings(batch), whole=True, rules=self._tokeniser)
            )
            labels = pa.array(self.aspects).take(about), pa.array(POLARITIES).take(said)
            parts.append(pa.table(labels, names=["aspect", "sentiment"]))
        return pa.concat_tables(parts)

    def predict_targets(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[str]:
        """The sentiment towards each `texts[i][starts[i]:ends[i]]`."""
        given = spans_at(texts, starts, ends, self._tokeniser)
        return [SENTIMENTS[it] for it in self._scorer.target_sentiments(*given)]

    def topic_words(self, aspect: str, sentiment: str, n: int = 10) -> list[str]:
        """The words and phrases nearest to a joint topic, nearest first; at most 1,000."""
        names = {name.casefold(): name for name in self.aspects}
        if aspect.casefold() not in names:
            raise InputError(
                f"The model has no aspect {aspect!r}. Use one of: {', '.join(self.aspects)}."
            )
        if sentiment.casefold() not in POLARITIES:
            raise InputError(
                f"There is no topic for the sentiment {sentiment!r}. Use positive or negative."
            )
        if n < 0:
            raise InputError(f"n is {n}. Ask for 0 words or more.")
        # The rows are the aspects, the two sentiments, then each <sentiment, aspect>.
        row = (1 + POLARITIES.index(sentiment.casefold())) * len(self.aspects) + 2
        words: str = self._topics["words"][row + self.aspects.index(names[aspect.casefold()])]
        return words.split("\n")[:n] if words else []

    def topic_vectors(self) -> tuple[list[str], Floats]:
        """Names and vectors of the aspect, sentiment and `aspect/sentiment` topics."""
        return self._topics["name"].tolist(), self._topics["vector"]

    def unknown_word_rate(self, texts: Iterable[str | None]) -> float:
        """The share of the texts' words that the model has no vector for."""
        corpus = split(
            [(text or "")[:MAX_REVIEW_CHARS] for text in texts], whole=True, rules=self._tokeniser
        )
        return self._scorer.vocabulary.unknown_share(corpus)


def load(folder: str | Path) -> Model:
    """Open a folder that `Model.save` or `absa train --out` wrote."""
    return Model(Path(folder))


def _strings(reviews: pa.Table) -> list[str]:
    return [(text or "")[:MAX_REVIEW_CHARS] for text in reviews["text"].to_pylist()]


def _are_few(texts: Any) -> bool:
    """Whether they are too little work to share among threads, or to repay a table of reviews."""
    if not isinstance(texts, Sequence) or len(texts) * _ROW_BYTES > _SHARED_BYTES:
        return False
    return are_texts(texts) and sum(len(it or "") + _ROW_BYTES for it in texts) <= _SHARED_BYTES


def _batches(reviews: pa.Table, workers: int) -> list[pa.Table]:
    """Slices of about equal work, as many as keeps all workers busy to the end."""
    sizes = np.cumsum(pc.binary_length(reviews["text"]).fill_null(0).to_numpy() + _ROW_BYTES)
    total = int(sizes[-1]) if len(sizes) else 0
    count = workers * -(-total // (workers * _BATCH_BYTES)) if total > _SHARED_BYTES else 1
    cuts = sorted({0, *np.searchsorted(sizes, np.arange(1, count) * total / count).tolist()})
    return [reviews.slice(a, b - a) for a, b in zip(cuts, [*cuts[1:], len(reviews)], strict=True)]
