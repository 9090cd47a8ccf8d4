"""The encoders of BERT and DeBERTa-v3, for short texts on few cores, with low-rank adapters.

The weights and the results are those of `transformers`. Its classes multiply padding, and project
512 relative positions in every layer; for sentences that is up to half of the work.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from absa_core.common.arrays import Ragged
from absa_core.common.tensors import to_device_of
from absa_core.errors import InputError
from absa_core.networks.precision import Int8Linear, has_bfloat16, has_int8

Weights = dict[str, Tensor]
_LANE_STEP, _TOKEN_STEP = 16, 32


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus a trained product of two thin matrices (LoRA)."""

    def __init__(self, weights: Weights, *names: str) -> None:
        super().__init__()
        weight, bias = (torch.cat([weights[f"{it}.{part}"] for it in names]) for part in _PARTS)
        self.base: nn.Module = nn.Linear(weight.shape[1], len(weight), device="meta")
        self.base.load_state_dict({"weight": weight, "bias": bias}, assign=True)
        self.down: nn.Parameter | None = None
        self.up: nn.Parameter | None = None

    @property
    def linear(self) -> nn.Linear:
        assert isinstance(self.base, nn.Linear)
        return self.base

    def adapt(self, rank: int) -> None:
        weight = self.linear.weight
        down = torch.randn(weight.shape[1], rank) / weight.shape[1] ** 0.5
        self.down = nn.Parameter(down.to(weight.device))
        self.up = nn.Parameter(weight.new_zeros(rank, len(weight)))

    @torch.no_grad()
    def merge(self) -> None:
        if self.down is not None and self.up is not None:
            self.linear.weight += (self.down @ self.up).T
        self.down = self.up = None

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = self.base(states)
        if self.down is None or self.up is None:
            return result
        return result.addmm_(states @ self.down, self.up.to(result))


_PARTS = ("weight", "bias")


def _norm(weights: Weights, name: str, config: dict[str, Any]) -> nn.LayerNorm:
    norm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
    norm.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in _PARTS})
    return norm


class _Grid(NamedTuple):
    """The flat tokens `padded` into lanes, and the places of those that are `real`.

    They are places, not flags, since a GPU would stop to count flags. Short rows share a lane,
    where `apart` hides them from each other. `distances` are DeBERTa's.
    """

    padded: Tensor
    real: Tensor
    apart: Tensor
    distances: Tensor | None

    @classmethod
    def of(
        cls, pieces: Ragged, length: int, spare: int, like: Tensor, distances: Tensor | None
    ) -> "_Grid":
        """A lane has `length` places. `spare` tokens, which none attends to, come last."""
        firsts = [0]
        for start, end in pairwise(pieces.bounds.tolist()):
            if end - firsts[-1] > length:
                firsts.append(start)
        real = np.arange(length) < np.diff([*firsts, len(pieces.values)])[:, None]
        padded = (np.array(firsts)[:, None] + np.arange(length)) * real
        owners = to_device_of(like, np.where(real, pieces.owners[padded], -1))
        apart = torch.where(owners[:, None, :, None] == owners[:, None, None], 0, -torch.inf)
        places = to_device_of(like, np.pad(np.flatnonzero(real), (0, spare)))
        return cls(to_device_of(like, padded.ravel()), places, apart, distances)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, config: dict[str, Any]) -> None:
        super().__init__()
        ending = "_proj" if config["model_type"] == "deberta-v2" else ""
        parts = (f"{name}.attention.self.{it}{ending}" for it in ("query", "key", "value"))
        self.heads = config["num_attention_heads"]
        self.qkv = AdaptedLinear(weights, *parts)
        self.mix = AdaptedLinear(weights, f"{name}.attention.output.dense")
        self.widen = AdaptedLinear(weights, f"{name}.intermediate.dense")
        self.narrow = AdaptedLinear(weights, f"{name}.output.dense")
        self.first_norm = _norm(weights, f"{name}.attention.output", config)
        self.second_norm = _norm(weights, f"{name}.output", config)

    def forward(self, states: Tensor, grid: _Grid) -> Tensor:
        rows, _, length, _ = grid.apart.shape
        qkv = self.qkv(states).index_select(0, grid.padded).view(rows, length, 3, self.heads, -1)
        queries, keys, values = qkv.permute(2, 0, 3, 1, 4)
        scores, terms = queries @ keys.mT, 1
        if grid.distances is not None:
            near = self.qkv(grid.distances).view(2 * length - 1, 3, self.heads, -1)
            steps = torch.arange(length, device=states.device)
            which = (steps[:, None] - steps + length - 1).expand(rows, self.heads, -1, -1)
            to_place = torch.einsum("bhid,phd->bhip", queries, near[:, 1]).gather(3, which)
            from_place = torch.einsum("bhjd,phd->bhjp", keys, near[:, 0]).gather(3, which.mT)
            scores, terms = scores + to_place + from_place.mT, 3
        scores = grid.apart.to(scores).add(scores, alpha=(terms * queries.shape[3]) ** -0.5)
        attended = (scores.softmax(3) @ values).transpose(1, 2).reshape(rows * length, -1)
        states = self.first_norm(states + self.mix(attended.index_select(0, grid.real)))
        states = states + self.narrow(nn.functional.gelu(self.widen(states)))
        result: Tensor = self.second_norm(states)
        return result


class Transformer(nn.Module):
    """All of it is frozen until `adapt` is called. `extras` are the checkpoint's own heads."""

    MAX_PIECES = 128
    """Within this distance DeBERTa's relative positions are exact, not bucketed."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        if config.get("model_type") not in ("bert", "deberta-v2"):
            raise InputError(
                f"The model {folder} is neither BERT nor DeBERTa-v3. Give one that is."
            )
        weights = {
            name.removeprefix("deberta.").removeprefix("bert."): value.float()
            for name, value in load_file(folder / "model.safetensors").items()
        }
        self.width: int = config["hidden_size"]
        self.extras = {k: v for k, v in weights.items() if k.startswith(("pooler", "classifier"))}
        self.pieces = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        self.norm = _norm(weights, "embeddings", config)
        self.relative = config["model_type"] == "deberta-v2"
        if self.relative:
            table = _norm(weights, "encoder", config)(weights["encoder.rel_embeddings.weight"])
        else:
            table = weights["embeddings.position_embeddings.weight"][: self.MAX_PIECES]
            table = table + weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(table.detach())
        self.layers = [
            Layer(weights, f"encoder.layer.{n}", config) for n in range(config["num_hidden_layers"])
        ]
        self.stack = nn.ModuleList(self.layers)
        self.rounded = False
        self.requires_grad_(False)

    def adapt(self, layers: int, rank: int) -> None:
        """Give the top layers adapters to train."""
        for module in self.stack[-layers:].modules():
            if isinstance(module, AdaptedLinear):
                module.adapt(rank)

    @torch.no_grad()
    def shrink(self, kept: float) -> None:
        """Keep a share of the adapters, and so move back toward the weights that they adapt."""
        for module in self.modules():
            if isinstance(module, AdaptedLinear) and module.up is not None:
                module.up.mul_(kept)

    def merge(self) -> None:
        """Add the adapters into the weights."""
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                module.merge()

    def in_bfloat16(self) -> None:
        """Multiply in bfloat16 from now on, where that is faster. Adapters stay in float32."""
        if has_bfloat16(self.positions.device.type):
            for module in self.modules():
                if isinstance(module, AdaptedLinear):
                    module.base.bfloat16()
            self.rounded = True

    def for_reading(self) -> None:
        """Multiply in the fastest number format that keeps the answers. It can learn no more."""
        self.in_bfloat16()
        if not self.rounded and has_int8(self.positions.device.type):
            for layer in self.layers:
                # `narrow` reads a few huge activations, which int8 cannot hold.
                for module in (layer.qkv, layer.mix, layer.widen):
                    module.base = Int8Linear(module.linear)

    def forward(self, pieces: Ragged) -> Tensor:
        """A state for each piece. No row is empty, or longer than `MAX_PIECES`."""
        like, length, spare = self.positions, int(pieces.lengths.max()), 0
        if torch.is_grad_enabled():
            # Torch compiles and keeps a kernel for each new shape. With few shapes, a step of
            # training takes a quarter less time, and far less memory.
            length, spare = length + -length % _LANE_STEP, -len(pieces.values) % _TOKEN_STEP
        states = self.pieces(to_device_of(like, pieces.values))
        distances = None
        if self.relative:
            middle = len(self.positions) // 2
            distances = self.positions[middle - length + 1 : middle + length]
        else:
            places = np.arange(len(pieces.values)) - pieces.bounds[pieces.owners]
            states = states + self.positions[to_device_of(like, places)]
        grid = _Grid.of(pieces, length, spare, like, distances)
        result: Tensor = self.norm(nn.functional.pad(states, (0, 0, 0, spare)))
        with torch.autocast(like.device.type, torch.bfloat16, enabled=self.rounded):
            for layer in self.layers:
                result = layer(result, grid)
        return result[: len(pieces.values)]
