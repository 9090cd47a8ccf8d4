"""Have a pretrained encoder read single words."""

import json
import warnings
from collections.abc import Sequence

import numpy as np
from torch.nn.functional import normalize

from absa_core.common.arrays import Floats, Ragged
from absa_core.common.linear import ridge
from absa_core.config import EncodeSettings
from absa_core.networks.checkpoints import fetch
from absa_core.teaching.pretrained import Encoder, Head, load_pretrained, logits, mean_pooled
from absa_core.teaching.teacher import mean_directions

MAX_CORPUS_WORDS, MAX_COMMON_WORDS = 50_000, 25_000


def open_encoder(name: str, *, classifier: bool, device: str, probes: Sequence[str]) -> Encoder:
    head = logits if classifier else _pooling(name)
    encoder = Encoder(*load_pretrained(name, classifier=classifier), head, device)
    encoder.speed_up(probes)
    return encoder


def _pooling(name: str) -> Head:
    """The mean of the tokens, unless the model's files for sentence-transformers say otherwise."""
    file = fetch(name) / "1_Pooling" / "config.json"
    if file.is_file() and json.loads(file.read_bytes()).get("pooling_mode_cls_token"):
        return lambda output: normalize(output.last_hidden_state[:, 0].float(), dim=1)
    return mean_pooled


def list_words(encoder: Encoder, frequent: Sequence[str]) -> list[str]:
    """The corpus's words, then the common English ones: those the encoder has a whole token for."""
    numbers = encoder.tokenizer.get_vocab()
    tokens = (
        token.removeprefix("Ġ").removeprefix("▁") for token in sorted(numbers, key=numbers.get)
    )
    common = [token for token in tokens if token.isascii() and token.isalpha() and token.islower()]
    return list(dict.fromkeys([*frequent[:MAX_CORPUS_WORDS], *common[:MAX_COMMON_WORDS]]))


def word_vectors(encoder: Encoder, words: Sequence[str], settings: EncodeSettings) -> Floats:
    """Encode the first words as texts of their own, and guess the rest from their input vectors."""
    if settings.encoder_prefix == "query: " and "e5" not in settings.encoder.lower():
        warnings.warn(
            f"The prefix 'query: ' is that of the E5 models. Unless {settings.encoder} is one, set "
            "encode.encoder_prefix to its own, which is often empty.",
            stacklevel=1,
        )
    read = encoder.encode(
        [settings.encoder_prefix + word for word in words[: settings.encoder_words]]
    )
    pieces = Ragged.of(encoder.tokenizer(list(words), add_special_tokens=False)["input_ids"])
    table = encoder.network.get_input_embeddings().weight.detach().float().cpu().numpy()
    inputs = mean_directions(pieces, np.ones(len(pieces.values)), table)
    return np.concatenate([read, ridge(inputs[: len(read)], read, inputs[len(read) :], 1.0)])
