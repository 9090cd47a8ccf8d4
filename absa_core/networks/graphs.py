"""Write ONNX graphs from NumPy weights. They read batches of sentences of one length.

They are written out by hand for the sake of the int8 products. ONNX Runtime's own quantiser shares
one scale among a whole batch, so a review's scores would depend on the reviews beside it. Here each
token has its own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from absa_core.common.arrays import Floats

# Processors without VNNI add pairs of products in 16 bits, which a full int8 would overflow.
_WEIGHT_RANGE, INT8_RANGE = 63, 127
TOKENS = helper.make_tensor_value_info("tokens", TensorProto.INT32, ["sentences", "length"])
VECTORS = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["sentences", "length", None])


class Affine(NamedTuple):
    weight: Floats
    bias: Floats


class BertLayer(NamedTuple):
    qkv: Affine
    mix: Affine
    first_norm: Affine
    widen: Affine
    narrow: Affine
    second_norm: Affine


def rounded(rows: Floats, limit: int) -> tuple[NDArray[np.int8], Floats]:
    scales = np.abs(rows).max(1).clip(min=1e-9) / np.float32(limit)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Graph:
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
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def linear(self, states: str, affine: Affine) -> str:
        return self("Add", self("MatMul", states, affine.weight.T), affine.bias)

    def int8_linear(self, states: str, affine: Affine) -> str:
        peaks = self("ReduceMax", self("Abs", states), [-1])
        scales = self("Add", self("Mul", peaks, 1 / INT8_RANGE), 1e-12)
        whole = self("QuantizeLinear", self("Div", states, scales), 1.0, np.uint8(128))
        weights, weight_scales = rounded(affine.weight, _WEIGHT_RANGE)
        given = whole, weights.T.copy(), 1.0, weight_scales, np.uint8(128)
        product = self("MatMulIntegerToFloat", *given, domain="com.microsoft")
        return self("Add", self("Mul", product, scales), affine.bias)

    def norm(self, states: str, affine: Affine, epsilon: float) -> str:
        return self("LayerNormalization", states, *affine, epsilon=epsilon)

    def bert_layer(self, states: str, layer: BertLayer, heads: int, epsilon: float) -> str:
        g, linear, width = self, self.int8_linear, len(layer.mix.bias)
        split = g("Reshape", linear(states, layer.qkv), [0, 0, 3, heads, -1])
        parts = g("Transpose", split, perm=[2, 0, 3, 1, 4])
        queries, keys, values = (g("Gather", parts, part) for part in range(3))
        scores = g("MatMul", queries, g("Transpose", keys, perm=[0, 1, 3, 2]))
        attended = g("MatMul", g("Softmax", g("Mul", scores, (heads / width) ** 0.5)), values)
        joined = g("Reshape", g("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, width])
        states = g.norm(g("Add", states, linear(joined, layer.mix)), layer.first_norm, epsilon)
        wide = g("Gelu", linear(states, layer.widen))
        return g.norm(g("Add", states, linear(wide, layer.narrow)), layer.second_norm, epsilon)

    def serialised(self, given: Any, **results: str) -> bytes:
        """`given` is `TOKENS` or `VECTORS`."""
        self.nodes += [helper.make_node("Identity", [it], [name]) for name, it in results.items()]
        outputs = [helper.make_tensor_value_info(it, TensorProto.FLOAT, None) for it in results]
        graph = helper.make_graph(self.nodes, "student", [given], outputs, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )
