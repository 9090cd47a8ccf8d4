"""The students as ONNX graphs, which read batches of sentences of one length.

They are written out by hand for the sake of the int8 products. ONNX Runtime's own quantiser shares
one scale among a whole batch, so a review's scores would depend on the reviews beside it. Here each
token has its own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from absa_core.errors import InputError
from absa_core.networks.students import TransformerStudent, WordCNN
from absa_core.networks.transformer import AdaptedLinear, Layer

# Processors without VNNI add pairs of products in 16 bits, which a full int8 would overflow.
_WEIGHT_RANGE, _INT8_RANGE = 63, 127
_END = 2**31


def _array(tensor: Tensor) -> NDArray[np.float32]:
    return np.ascontiguousarray(tensor.detach().float().cpu().numpy())


def _rounded(rows: NDArray[np.float32], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.abs(rows).max(1).clip(min=1e-9) / np.float32(limit)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    """Calling it adds a node. An argument that is no node's name becomes a constant."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operator: str, *arguments: Any, **attributes: Any) -> str:
        name, inputs = f"n{len(self.nodes)}", list(map(self._named, arguments))
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _named(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = _array(value) if isinstance(value, Tensor) else np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def linear(self, states: str, weight: Tensor, bias: Tensor) -> str:
        return self("Add", self("MatMul", states, weight.T), bias)

    def int8_linear(self, states: str, weight: Tensor, bias: Tensor) -> str:
        peaks = self("ReduceMax", self("Abs", states), [-1])
        scales = self("Add", self("Mul", peaks, 1 / _INT8_RANGE), 1e-12)
        rounded = self("QuantizeLinear", self("Div", states, scales), 1.0, np.uint8(128))
        weights, weight_scales = _rounded(_array(weight), _WEIGHT_RANGE)
        given = rounded, weights.T.copy(), 1.0, weight_scales, np.uint8(128)
        product = self("MatMulIntegerToFloat", *given, domain="com.microsoft")
        return self("Add", self("Mul", product, scales), bias)

    def norm(self, states: str, norm: nn.LayerNorm) -> str:
        return self("LayerNormalization", states, norm.weight, norm.bias, epsilon=norm.eps)

    def serialised(self, **results: str) -> bytes:
        self.nodes += [helper.make_node("Identity", [it], [name]) for name, it in results.items()]
        shape = ["sentences", "length"]
        given = helper.make_tensor_value_info("tokens", TensorProto.INT32, shape)
        outputs = [helper.make_tensor_value_info(it, TensorProto.FLOAT, None) for it in results]
        graph = helper.make_graph(self.nodes, "student", [given], outputs, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )


@torch.no_grad()
def export_transformer(student: TransformerStudent) -> bytes:
    """Gives `logits` and `states` for each subword piece."""
    network, g = student.primed.transformer, _Graph()
    if network.relative:
        raise InputError("A student must be a BERT, not a DeBERTa. Give another encoder.")
    network.float().merge()
    table, scales = _rounded(_array(network.pieces.weight), _INT8_RANGE)
    rows = g("Cast", g("Gather", table, "tokens"), to=TensorProto.FLOAT)
    pieces = g("Mul", rows, g("Gather", scales[:, None], "tokens"))
    positions = g("Slice", network.positions, [0], g("Shape", "tokens", start=1), [0])
    states = g.norm(g("Add", pieces, positions), network.norm)
    for layer in network.layers:
        states = _layer(g, states, layer, network.width)
    return g.serialised(logits=g.linear(states, *student.output_layer()), states=states)


def _layer(g: _Graph, states: str, layer: Layer, width: int) -> str:
    def linear(given: str, module: AdaptedLinear) -> str:
        return g.int8_linear(given, module.linear.weight, module.linear.bias)

    split = g("Reshape", linear(states, layer.qkv), [0, 0, 3, layer.heads, -1])
    parts = g("Transpose", split, perm=[2, 0, 3, 1, 4])
    queries, keys, values = (g("Gather", parts, part) for part in range(3))
    scores = g("MatMul", queries, g("Transpose", keys, perm=[0, 1, 3, 2]))
    attended = g("MatMul", g("Softmax", g("Mul", scores, (layer.heads / width) ** 0.5)), values)
    joined = g("Reshape", g("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, width])
    states = g.norm(g("Add", states, linear(joined, layer.mix)), layer.first_norm)
    wide = g("Gelu", linear(states, layer.widen))
    return g.norm(g("Add", states, linear(wide, layer.narrow)), layer.second_norm)


@torch.no_grad()
def export_cnn(network: WordCNN) -> bytes:
    """Gives `logits` for each word."""
    g = _Graph()

    def linear(given: str, module: nn.Linear) -> str:
        return g.linear(given, module.weight, module.bias)

    def windows(values: str, steps: Sequence[int]) -> str:
        reach = max(steps)
        padded = g("Pad", values, [0, reach, 0, 0, reach, 0])
        parts = (g("Slice", padded, [reach + it], [it - reach or _END], [1]) for it in steps)
        return g("Concat", *parts, axis=2)

    vectors = g("Gather", network.project(network.states), "tokens")
    first = g("Relu", linear(windows(vectors, network.NEAR), network.near))
    whole = linear(g("ReduceMax", first, [1]), network.whole)
    far = g("Relu", g("Add", linear(windows(first, network.FAR), network.far), whole))
    joined = g("Concat", g("Add", first, far), vectors, axis=2)
    return g.serialised(logits=linear(joined, network.output))
