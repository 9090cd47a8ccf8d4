"""Pretrained models used directly: a sentence encoder for aspects, a classifier for sentiment."""

import numpy as np

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import Floats, unit
from absa_core.config import Settings
from absa_core.teaching.pretrained import Encoder, load_pretrained, logits, mean_pooled

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

_BEST = Settings.of("best").encode
_PREFIXES = {ENCODER: "", _BEST.encoder: _BEST.encoder_prefix}

GRID = {"encoder": tuple(_PREFIXES), "classifier": (CLASSIFIER,), "centred": (False, True)}
CENTRE_SENTENCES = 500


def fit(task: SeedTask, choice: Choice) -> Classify:
    """`centred` takes each class's mean score on the corpus off its scores."""
    encodes = task.name == "aspect"
    name, head = (choice["encoder"], mean_pooled) if encodes else (choice["classifier"], logits)
    reader = Encoder(*load_pretrained(name, classifier=not encodes), head, "cpu")

    def read(texts: list[str]) -> Floats:
        return reader.encode([_PREFIXES.get(name, "") + text for text in texts])

    if encodes:
        classes = unit(np.stack([read(list(it)).mean(0) for it in task.seed_words.values()]))
    else:
        labels = [label.lower() for _, label in sorted(reader.network.config.id2label.items())]
        classes = np.equal.outer(list(task.seed_words), labels).astype(np.float32)
    centre = 0.0
    if choice["centred"]:
        rows = np.random.default_rng(task.seed).permutation(len(task.texts))[:CENTRE_SENTENCES]
        centre = read([task.texts[row] for row in rows]).mean(0)
    return lambda texts: task.best_classes((read(texts) - centre) @ classes.T)
