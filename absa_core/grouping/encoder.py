"""A small BERT sentence encoder, run in NumPy from the files that training has downloaded.

A report needs a few thousand short phrases encoded. Importing torch and transformers would take
as long as that, and a report is to need neither.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from absa_core.common.arrays import Floats, Ints, unit

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

SPELLING_SHARES = {ENGLISH_ENCODER: 0.0, MULTILINGUAL_ENCODER: 0.35}
"""The multilingual encoder finds any two texts more alike than the English one does. Mixed with so
much of their spelling, its vectors suit the same thresholds."""

_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_MAX_TOKENS = 24
_BATCH_TOKENS = 512


class SentenceEncoder:
    def __init__(self, folder: Path, spelling_share: float = 0.0) -> None:
        self.spelling_share = spelling_share
        config, weights, tokenizer = (folder / name for name in _FILES)
        self.config = json.loads(config.read_bytes())
        self.weights: dict[str, Floats] = load_file(weights)
        self.tokenizer = Tokenizer.from_file(str(tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Mean-pooled, of length one. A batch holds texts of one length, so none is padded."""
        ids = [self.tokenizer.encode(text).ids for text in texts]
        lengths = np.array([len(it) for it in ids], int)
        vectors = np.zeros((len(texts), self.config["hidden_size"]), np.float32)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) * length // _BATCH_TOKENS)):
                vectors[batch] = self._forward(np.array([ids[row] for row in batch]))
        return unit(vectors)

    def _forward(self, ids: Ints) -> Floats:
        texts, length = ids.shape
        words, places, kinds = (
            self.weights[f"embeddings.{it}_embeddings.weight"]
            for it in ("word", "position", "token_type")
        )
        states = (words[ids] + places[:length] + kinds[0]).reshape(texts * length, -1)
        states = self._norm(states, "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            mixed = self._attend(states, f"{layer}.attention.self", texts)
            states += self._linear(mixed, f"{layer}.attention.output.dense")
            states = self._norm(states, f"{layer}.attention.output")
            wide = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(wide, f"{layer}.output.dense")
            states = self._norm(states, f"{layer}.output")
        return np.asarray(states.reshape(texts, length, -1).mean(axis=1))

    def _attend(self, states: Floats, name: str, texts: int) -> Floats:
        shape = (texts, len(states) // texts, self.config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(states, f"{name}.{it}").reshape(shape).swapaxes(1, 2)
            for it in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = (shares / shares.sum(axis=-1, keepdims=True)) @ value
        return np.asarray(mixed.swapaxes(1, 2).reshape(states.shape))

    def _linear(self, states: Floats, name: str) -> Floats:
        product: Floats = states @ self.weights[f"{name}.weight"].T
        product += self.weights[f"{name}.bias"]
        return product

    def _norm(self, states: Floats, name: str) -> Floats:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(
            (states * states).mean(axis=1, keepdims=True) + self.config["layer_norm_eps"]
        )
        states *= self.weights[f"{name}.LayerNorm.weight"]
        states += self.weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Floats) -> Floats:
    """The tanh form, which NumPy computes several times as fast as SciPy does `erf`."""
    gate = np.tanh(values * (0.7978846 + 0.0356774 * values * values))
    gate += 1
    gate *= values
    gate *= 0.5
    return np.asarray(gate)
