"""The co-attention network on its own: trained on labelled targets, with no seed words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.networks.coattention import CoAttention
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.reviews.api import as_reviews, read_reviews
from absa_core.records import SENTIMENTS
from absa_core.teaching.labelled_targets import LabelledTargets
from absa_core.text.corpus import Corpus
from absa_core.text.sentences import split
from absa_core.text.spans import mentions_at
from absa_core.text.vocabulary import Vocabulary
from absa_core.training.coattention import fit, hold_out, new_network
from absa_core.training.loop import seeded
from absa_core.training.targets.distillation import distilled_examples
from absa_core.training.targets.word_table import word_table


class TargetModel:
    """Gives the sentiment towards a known target. Get one from `train_targets`."""

    def __init__(self, vocabulary: Vocabulary, vectors: Tensor, network: CoAttention) -> None:
        self._vocabulary, self._vectors, self._network = vocabulary, vectors, network

    def predict(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[str]:
        """`positive`, `negative` or `neutral` for each `texts[i][starts[i]:ends[i]]`."""
        mentions = mentions_at(texts, starts, ends, self._vocabulary, self._network.context_words)
        return [SENTIMENTS[n] for n in self._network.predict(self._vectors, mentions).argmax(1)]


def train_targets(
    labelled: str | Path,
    *,
    vectors: str | Path | None = None,
    recipe: str = DEFAULT_RECIPE,
    seed: int = 0,
    unlabelled: Any = None,
    threads: int | None = None,
    device: str = "auto",
    settings: Mapping[str, object] | None = None,
) -> TargetModel:
    """Train on a file of labelled targets. A tenth of its texts is held out to choose the epoch.

    `vectors` is a file of word vectors. `unlabelled` are reviews of the same kind: what
    `read_reviews` gave, a list of texts, a DataFrame or a file. The recipe `best` fine-tunes a
    transformer and has it label targets in them; `paper` learns word vectors from them if it is
    given none.
    """
    s = Settings.of(recipe, settings)
    threads, device = resolve_runtime(threads, device)
    own = LabelledTargets.of(read_labelled(labelled, part="teach"), Path(labelled).name)
    others = _sentences(unlabelled)
    corpus = Corpus.join([own.corpus, replace(others, reviews=others.reviews + len(own.corpus))])
    with seeded(seed, threads) as random:
        vocabulary, array = word_table(
            corpus, Path(vectors) if vectors else None, s, seed=seed, threads=threads, device=device
        )
        table = torch.from_numpy(array).to(device)
        examples = own.examples(vocabulary, s.attention.context_words)
        train, dev = hold_out(own.spans.sentences, random)
        network = new_network(table.shape[1], s.attention).to(device)
        if s.target_teacher.model:
            pseudo_labels = distilled_examples(own, train, others, vocabulary, table, s, random)
            soft = replace(s.attention, focus=0)
            fit(
                network,
                table,
                pseudo_labels,
                examples.take(dev),
                soft,
                s.target_distillation,
                random,
            )
        else:
            split_up = examples.take(train), examples.take(dev)
            curves = fit(network, table, *split_up, s.attention, s.fine_tuning, random)
            if len(dev):
                # The held-out tenth has chosen the number of epochs; now it can teach too.
                chosen = replace(s.fine_tuning, epochs=int(np.argmax(curves["dev_score"])) + 1)
                network = new_network(table.shape[1], s.attention).to(device)
                fit(network, table, examples, None, s.attention, chosen, random)
    return TargetModel(vocabulary, table.cpu(), network.cpu())


def _sentences(reviews: Any) -> Corpus:
    if reviews is None:
        return split([])
    table = read_reviews(reviews) if isinstance(reviews, str | Path) else as_reviews(reviews)
    return split([(text or "")[:MAX_REVIEW_CHARS] for text in table["text"].to_pylist()])
