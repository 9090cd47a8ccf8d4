"""The scorer of `best` and `fast`: a CNN, a transformer, or one after the other."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import log_expit, log_softmax

from absa_core.common import outputs
from absa_core.common.arrays import Floats, Ints, ranges
from absa_core.config import DecodeSettings
from absa_core.inference.decoding import Opinions, decode
from absa_core.inference.hints import HINT_COLUMN, Hints
from absa_core.inference.runtime import CnnRuntime, TransformerRuntime, by_word, doubts
from absa_core.records import POLARITIES
from absa_core.storage.model_folder import CNN, TOKENIZER, TRANSFORMER, VOCABULARY
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Spans
from absa_core.text.vocabulary import Vocabulary


class CascadeScorer:
    def __init__(self, files: Mapping[str, bytes], manifest: Mapping[str, Any]) -> None:
        words = pq.ParquetFile(pa.BufferReader(files[VOCABULARY])).read()
        self.vocabulary = Vocabulary(words["term"].to_pylist())
        self._hints = None
        if HINT_COLUMN in words.column_names:
            values = words[HINT_COLUMN].combine_chunks().flatten().to_numpy()
            self._hints = Hints(values.reshape(len(words), -1))
        self._settings = DecodeSettings(**manifest["settings"]["decode"])
        self._max_doubt: float = manifest["max_doubt"]
        self._shifts = np.array(manifest.get("aspect_shifts", 0), np.float32)
        self._cnn = CnnRuntime(files[CNN]) if CNN in files else None
        self._transformer = (
            TransformerRuntime(files[TRANSFORMER], files[TOKENIZER])
            if TRANSFORMER in files
            else None
        )

    def one_thread(self) -> AbstractContextManager[None]:
        return nullcontext()

    def opinions(self, corpus: Corpus) -> Opinions:
        return decode(self._logits(corpus), corpus, self._settings, self._shifts)

    def classify(self, corpus: Corpus) -> tuple[Ints, Ints]:
        pooled = outputs.Pooled.of(self._most_careful(corpus), corpus.sentences)
        logits = self._settings.aspect_scale * pooled.presence[:, :-1] + self._shifts
        if self._hints:
            logits += self._hints.logits(self.vocabulary.words(corpus))
        aspects = logits.argmax(1)
        said = log_softmax(pooled.sentiments[np.arange(len(corpus)), aspects], axis=1)
        return aspects, said[:, : len(POLARITIES)].argmax(1)

    def target_sentiments(self, corpus: Corpus, spans: Spans) -> Ints:
        logits = self._most_careful(corpus)[ranges(spans.starts, spans.ends)]
        targets = corpus.sentences.cut(spans.starts, spans.ends)
        said = targets.reduce(np.add, logits[:, outputs.SENTIMENT])
        said /= targets.lengths.clip(min=1)[:, None]
        # A word that is no opinion's target is only mentioned.
        judged = targets.reduce(np.maximum, logits[:, outputs.TARGET])
        logs = log_softmax(said, axis=1) + log_expit(judged)[:, None]
        logs[:, -1] = np.logaddexp(logs[:, -1], log_expit(-judged) + self._settings.mention_logit)
        chosen: Ints = logs.argmax(1)
        return chosen

    def _most_careful(self, corpus: Corpus) -> Floats:
        return self._transformer.logits(corpus) if self._transformer else self._logits(corpus)

    def _logits(self, corpus: Corpus) -> Floats:
        if not self._cnn:
            assert self._transformer
            return self._transformer.logits(corpus)
        words = self.vocabulary.words(corpus)
        logits = self._cnn.logits(words)
        if self._transformer:
            unsure = doubts(logits, words)
            if self._settings.doubt_by_word:
                unsure = by_word(unsure, words.lengths)
            hard = np.flatnonzero(unsure > self._max_doubt)
            places, weight = words.positions(hard), self._settings.cnn_weight
            again = self._transformer.logits(corpus.take(hard))
            logits[places] = weight * logits[places] + (1 - weight) * again
        return logits
