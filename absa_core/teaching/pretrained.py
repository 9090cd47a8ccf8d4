"""Load a pretrained transformer and run it over many texts, as fast as keeps its answers."""

import copy
import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Floats, same_length_batches, unit
from absa_core.errors import InputError
from absa_core.networks.checkpoints import fetch
from absa_core.networks.precision import has_bfloat16, has_int8

MAX_TOKENS = 96
_PROBES = 64
_MIN_AGREEMENT = 0.93

Head = Callable[[Any], Tensor]


def load_pretrained(name: str, *, classifier: bool) -> tuple[Any, Any]:
    """Return the tokenizer and the network of a hub name or a folder. Only safetensors load."""
    # On a GPU, transformers would fetch programs from the hub.
    os.environ.setdefault("USE_HUB_KERNELS", "0")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    auto = transformers.AutoModelForSequenceClassification if classifier else transformers.AutoModel
    folder = fetch(name)
    try:
        network = auto.from_pretrained(folder, use_safetensors=True, dtype=torch.float32)
        # RoBERTa's tokenizer needs this to take a text that is cut into words already.
        roberta = {"add_prefix_space": True} if network.config.model_type == "roberta" else {}
        return transformers.AutoTokenizer.from_pretrained(folder, **roberta), network.eval()
    except (OSError, ValueError) as error:
        raise InputError(
            f"The pretrained model {name!r} cannot be had: {str(error).splitlines()[0]} "
            "Check the name and the connection to huggingface.co, give a folder that holds the "
            "model, or train with --recipe paper, which downloads nothing."
        ) from None


def mean_pooled(output: Any) -> Tensor:
    return nn.functional.normalize(output.last_hidden_state.float().mean(1), dim=1)


def logits(output: Any) -> Tensor:
    scores: Tensor = output.logits.float()
    return scores


class Encoder:
    """A transformer with a head that makes one row of numbers of each text."""

    def __init__(self, tokenizer: Any, network: Any, head: Head, device: str) -> None:
        self.tokenizer, self.network = tokenizer, network.to(device)
        self._head, self._device = head, device
        self.precision = "float32"

    def speed_up(self, texts: Sequence[str]) -> None:
        """Move to this device's fastest precision, if the answers on some of the texts hold."""
        probes = texts[:_PROBES]
        exact, slow = self.encode(probes), self.network
        precision, self.network = _fastest(slow, self._device)
        # Sentence vectors share a large common part, so compare what is left without it.
        rough, exact = (unit(rows - exact.mean(0)) for rows in (self.encode(probes), exact))
        if (rough * exact).sum(1).mean() >= _MIN_AGREEMENT:
            self.precision = precision
        else:
            self.network = slow

    def encode(self, texts: Sequence[str]) -> Floats:
        ids = self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
        lengths = np.array([len(row) for row in ids])
        batches, rows = same_length_batches(lengths, 1024 if self._device == "cpu" else 32_768), []
        with torch.inference_mode():
            for batch in batches:
                tokens = torch.tensor([ids[text] for text in batch], device=self._device)
                rows.append(self._head(self.network(input_ids=tokens)).cpu().numpy())
        return np.concatenate(rows)[np.argsort(np.concatenate(batches))]


def _fastest(network: Any, device: str) -> tuple[str, Any]:
    if has_bfloat16(device):
        return "bfloat16", copy.deepcopy(network).bfloat16()
    if device == "cuda":
        return "float16", copy.deepcopy(network).half()
    if not has_int8(device):
        return "float32", network
    with warnings.catch_warnings(action="ignore"):  # torch.ao announces a future move
        from torch.ao import quantization

        # A layer that narrows reads a few huge activations, which int8 cannot hold.
        layers = {
            name: quantization.per_channel_dynamic_qconfig
            for name, layer in network.named_modules()
            if isinstance(layer, nn.Linear) and layer.in_features <= layer.out_features
        }
        return "int8", quantization.quantize_dynamic(network, layers)
