"""The students as ONNX graphs."""

from collections.abc import Sequence

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn

from absa_core.common.arrays import Floats
from absa_core.errors import InputError
from absa_core.networks.graphs import INT8_RANGE, TOKENS, Affine, BertLayer, Graph, rounded
from absa_core.networks.students import TransformerStudent, WordCNN

_END = 2**31


def _array(tensor: Tensor) -> Floats:
    return np.ascontiguousarray(tensor.detach().float().cpu().numpy())


def _affine(module: nn.Linear | nn.LayerNorm) -> Affine:
    return Affine(_array(module.weight), _array(module.bias))


@torch.no_grad()
def export_transformer(student: TransformerStudent) -> bytes:
    """Gives `logits` and `states` for each subword piece."""
    network, g = student.primed.transformer, Graph()
    if network.relative:
        raise InputError("A student must be a BERT, not a DeBERTa. Give another encoder.")
    network.float().merge()
    table, scales = rounded(_array(network.pieces.weight), INT8_RANGE)
    rows = g("Cast", g("Gather", table, "tokens"), to=TensorProto.FLOAT)
    pieces = g("Mul", rows, g("Gather", scales[:, None], "tokens"))
    positions = g("Slice", _array(network.positions), [0], g("Shape", "tokens", start=1), [0])
    states = g.norm(g("Add", pieces, positions), _affine(network.norm), network.norm.eps)
    for it in network.layers:
        attention = _affine(it.qkv.linear), _affine(it.mix.linear), _affine(it.first_norm)
        rest = _affine(it.widen.linear), _affine(it.narrow.linear), _affine(it.second_norm)
        states = g.bert_layer(states, BertLayer(*attention, *rest), it.heads, it.first_norm.eps)
    logits = g.linear(states, Affine(*map(_array, student.output_layer())))
    return g.serialised(TOKENS, logits=logits, states=states)


@torch.no_grad()
def export_cnn(network: WordCNN) -> bytes:
    """Gives `logits` for each word."""
    g = Graph()

    def linear(given: str, module: nn.Linear) -> str:
        return g.linear(given, _affine(module))

    def windows(values: str, steps: Sequence[int]) -> str:
        reach = max(steps)
        padded = g("Pad", values, [0, reach, 0, 0, reach, 0])
        parts = (g("Slice", padded, [reach + it], [it - reach or _END], [1]) for it in steps)
        return g("Concat", *parts, axis=2)

    vectors = g("Gather", _array(network.project(network.states)), "tokens")
    first = g("Relu", linear(windows(vectors, network.NEAR), network.near))
    whole = linear(g("ReduceMax", first, [1]), network.whole)
    far = g("Relu", g("Add", linear(windows(first, network.FAR), network.far), whole))
    joined = g("Concat", g("Add", first, far), vectors, axis=2)
    return g.serialised(TOKENS, logits=linear(joined, network.output))
