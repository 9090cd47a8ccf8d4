"""The bi-encoder and the judge as teachers: raw sentences and aspects in, a label table out."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import torch

from absa_core.common import outputs
from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.config import DecodeSettings
from absa_core.inference.decoding import decode
from absa_core.networks.primed import Judge
from absa_core.records import SENTIMENTS, Aspect
from absa_core.teaching.table import LABELS, MIN_CONFIDENCE, UNLISTED
from absa_core.text.corpus import Corpus

_ABSENT = -12.0
"""The logit of an aspect that the judge was not asked about."""


def by_length(lengths: Ints, device: str) -> list[Ints]:
    """Batches of rows of about one length, small enough for the processor's cache."""
    order = np.argsort(lengths, kind="stable")
    batches = np.cumsum(lengths[order] + 2) // (512 if device == "cpu" else 16_384)
    return np.split(order, np.flatnonzero(np.diff(batches)) + 1) if len(order) else []


@torch.inference_mode()
def judge_logits(
    judge: Judge, texts: Sequence[str], corpus: Corpus, aspects: Sequence[Aspect], asked: Flags
) -> Floats:
    """`asked` flags at least one aspect for each text. Shared columns are the mean of its pairs."""
    width, count = outputs.columns(len(aspects)), len(aspects)
    logits = np.zeros((len(corpus.starts), width), np.float32)
    logits[:, outputs.SHARED :] = _ABSENT
    sentences, wanted = np.nonzero(asked)
    hypothesis = np.array([len(it.seeds) * 2 + len(it.about.split()) + 6 for it in aspects])
    lengths = corpus.sentences.lengths[sentences] + hypothesis[wanted]
    for pairs in by_length(lengths, judge.verdict.device.type):
        rows, words = sentences[pairs], corpus.take(sentences[pairs])
        found = judge([texts[it] for it in rows], words, [aspects[it] for it in wanted[pairs]])
        found, places = found.cpu().numpy(), corpus.sentences.positions(rows)
        np.add.at(logits[:, : outputs.SHARED], places, found[:, : outputs.SHARED])
        column = outputs.SHARED + wanted[pairs][words.sentences.owners]
        logits[places, column], logits[places, column + count] = found[:, outputs.SHARED :].T
    logits[:, : outputs.SHARED] /= asked.sum(1)[corpus.sentences.owners, None]
    return logits


def as_labels(
    logits: Floats, texts: Sequence[str], corpus: Corpus, aspects: Sequence[Aspect]
) -> pa.Table:
    """`corpus` has a row for each text."""
    found = decode(logits, corpus, DecodeSettings(min_aspect_score=MIN_CONFIDENCE), exhaustive=True)
    columns = {
        "sentence": pa.array(texts, pa.string()).take(found.sentences),
        "aspect": pa.array([*(it.name for it in aspects), UNLISTED]).take(found.aspects),
        "confidence": found.scores,
        **dict(zip(SENTIMENTS, found.sentiments.T, strict=True)),
    }
    for name, (first, last) in (("target", found.targets.T), ("opinion", found.words.T)):
        columns[f"{name}_start"] = corpus.starts[first] * (last > first)
        columns[f"{name}_end"] = corpus.ends[last - 1] * (last > first)
    return pa.table(columns).cast(LABELS)
