"""A small BERT sentence encoder, run in int8 from the files that training has downloaded.

A report needs a few thousand short phrases encoded. Importing torch and transformers would take
longer than that, and a report is to need neither.
"""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from absa_core.common.arrays import Floats, Ints, Ragged, same_length_batches, unit
from absa_core.config import resolve_runtime
from absa_core.networks.graphs import VECTORS, Affine, BertLayer, Graph
from absa_core.networks.sessions import open_session

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

SPELLING_SHARES = {ENGLISH_ENCODER: 0.0, MULTILINGUAL_ENCODER: 0.35}
"""The multilingual encoder finds any two texts more alike than the English one does. Mixed with so
much of their spelling, its vectors suit the same thresholds."""

_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_LAYER_PARTS = (
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)
_MAX_TOKENS = 24
_BATCH_TOKENS = 256


class SentenceEncoder:
    def __init__(self, folder: Path, spelling_share: float = 0.0) -> None:
        self.spelling_share = spelling_share
        config, file, tokenizer = (folder / name for name in _FILES)
        with safe_open(file, "numpy") as weights:
            self._session = open_session(_graph(weights, json.loads(config.read_bytes())))
            # The words' table stays out of the graph, which would copy it: it may have 400 MB.
            self._words, places, kinds = (
                weights.get_tensor(f"embeddings.{it}_embeddings.weight")
                for it in ("word", "position", "token_type")
            )
        self._places = places + kinds[0]
        self.tokenizer = Tokenizer.from_file(str(tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Mean-pooled, of length one. A batch holds texts of one length, so none is padded."""
        ids = Ragged.of([self.tokenizer.encode(text).ids for text in texts])
        vectors = np.zeros((len(texts), self._words.shape[1]), np.float32)

        def fill(batch: Ints) -> None:
            rows = ids.take(batch).values.reshape(len(batch), -1)
            given = self._words[rows] + self._places[: rows.shape[1]]
            vectors[batch] = self._session.run(None, {"vectors": given})[0].mean(axis=1)

        with ThreadPoolExecutor(resolve_runtime(None, "cpu")[0]) as pool:
            list(pool.map(fill, same_length_batches(ids.lengths, _BATCH_TOKENS)))
        return unit(vectors)


def _graph(weights: Any, config: Mapping[str, Any]) -> bytes:
    def affine(*names: str) -> Affine:
        parts = ([weights.get_tensor(f"{it}.{part}") for it in names] for part in Affine._fields)
        return Affine(*map(np.concatenate, parts))

    g, epsilon = Graph(), config["layer_norm_eps"]
    states = g.norm("vectors", affine("embeddings.LayerNorm"), epsilon)
    for number in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{number}"
        qkv = affine(*(f"{name}.attention.self.{it}" for it in ("query", "key", "value")))
        layer = BertLayer(qkv, *(affine(f"{name}.{it}") for it in _LAYER_PARTS))
        states = g.bert_layer(states, layer, config["num_attention_heads"], epsilon)
    return g.serialised(VECTORS, states=states)
