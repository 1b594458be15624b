"""Build the ONNX graph of a BERT, RoBERTa or DeBERTa encoder from its weights.

Model hubs reliably offer only safetensors, and exporting those the usual way needs torch (about 3 GB).
The graph takes word vectors, not ids: the word table is most of a model, and stays on disk, memory-mapped.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
FAMILIES = ("bert", "roberta", "xlm-roberta", "deberta-v2")
_CONTRIB = "com.microsoft"


class Precision(StrEnum):
    """Fastest first."""

    INT8 = "int8"
    INT7 = "int7"  # x86 without VNNI saturates on full-range u8 x s8 products
    BLOCKS = "blocks"  # int8 with a scale for each block of activations, for models whose outliers swamp one scale
    FP32 = "fp32"


class _Builder:
    def __init__(self, weights: Weights, config: Mapping[str, Any], precision: Precision) -> None:
        self.weights, self.config, self.precision = weights, config, precision
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def linear(self, x: str, name: str) -> str:
        matrix, bias = self.weights[f"{name}.weight"], self.constant(self.weights[f"{name}.bias"])
        if self.precision is Precision.FP32:
            return self.op("Add", self.op("MatMul", x, self.constant(matrix.T)), bias)
        if self.precision is Precision.BLOCKS:
            rows, columns = matrix.shape
            size = int(np.gcd(columns, 128))
            whole, scales = _quantise(matrix.reshape(rows, -1, size), 127)
            packed = self.constant((whole.astype(np.int16) + 128).astype(np.uint8))
            shape = {"K": columns, "N": rows, "bits": 8, "block_size": size, "accuracy_level": 4}
            return self.op("MatMulNBits", x, packed, self.constant(scales), "", "", bias, domain=_CONTRIB, **shape)
        whole, scales = _quantise(matrix, 127 if self.precision is Precision.INT8 else 63)
        inputs = (x, self.constant(whole.T), self.constant(scales), "", bias)
        return self.op("DynamicQuantizeMatMul", *inputs, domain=_CONTRIB)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        scale, bias = (self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        epsilon = float(self.config["layer_norm_eps"])
        return self.op("LayerNormalization", self.op("Add", x, skip), scale, bias, epsilon=epsilon)

    def embeddings(self) -> str:
        if "embeddings.position_embeddings.weight" not in self.weights:
            return self.add_and_norm("words", self.op("Sub", "words", "words"), "embeddings")
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        table = self.weights["embeddings.position_embeddings.weight"][first:]
        positions = self.op("Gather", self.constant(table), "positions")
        kinds = self.op("Gather", self.constant(self.weights["embeddings.token_type_embeddings.weight"]), "types")
        return self.add_and_norm("words", self.op("Add", positions, kinds), "embeddings")

    def attention(self, x: str, name: str) -> str:
        heads = self.config["num_attention_heads"]
        if self.config["model_type"] != "deberta-v2":
            q, k, v = (self.linear(x, f"{name}.{part}") for part in ("query", "key", "value"))
            return self.op("MultiHeadAttention", q, k, v, domain=_CONTRIB, num_heads=heads)
        q, k, v = (self.linear(x, f"{name}.{part}_proj") for part in ("query", "key", "value"))
        scale = (3 * self.config["hidden_size"] / heads) ** -0.5
        to_positions = self.relative_scores(q, f"{name}.key_proj", scale, "distances")
        mirrored = self.op("Transpose", "distances", perm=[0, 1, 3, 2])
        from_positions = self.relative_scores(k, f"{name}.query_proj", scale, mirrored)
        bias = self.op("Add", to_positions, self.op("Transpose", from_positions, perm=[0, 1, 3, 2]))
        return self.op("MultiHeadAttention", q, k, v, "", "", bias, domain=_CONTRIB, num_heads=heads, scale=scale)

    def relative_scores(self, content: str, projection: str, scale: float, distances: str) -> str:
        """DeBERTa scores each token against the embedding of its distance to every other."""
        heads, table = self.config["num_attention_heads"], self.weights["encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + 1e-7)
        table = table * self.weights["encoder.LayerNorm.weight"] + self.weights["encoder.LayerNorm.bias"]
        table = table @ self.weights[f"{projection}.weight"].T + self.weights[f"{projection}.bias"]
        table = (table.reshape(len(table), heads, -1).transpose(1, 2, 0) * scale).astype(np.float32)
        split = self.op("Reshape", content, self.constant(np.array([0, 0, heads, -1])))
        scores = self.op("MatMul", self.op("Transpose", split, perm=[0, 2, 1, 3]), self.constant(table))
        return self.op("GatherElements", scores, distances, axis=3)

    def layer(self, x: str, name: str, *, first_token_only: bool) -> str:
        attended = self.attention(x, f"{name}.attention.self")
        if first_token_only:
            x, attended = (self.op("Gather", y, self.constant(np.array([0])), axis=1) for y in (x, attended))
        x = self.add_and_norm(self.linear(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output")
        inner = self.op("Gelu", self.linear(x, f"{name}.intermediate.dense"), domain=_CONTRIB)
        return self.add_and_norm(self.linear(inner, f"{name}.output.dense"), x, f"{name}.output")

    def head(self, x: str) -> str:
        self.precision = Precision.FP32
        if "qa_outputs.weight" in self.weights:
            return self.linear(x, "qa_outputs")
        if "classifier.weight" in self.weights:
            pooled = self.linear(x, "pooler.dense")
            gelu = self.config.get("pooler_hidden_act") == "gelu"
            return self.linear(
                self.op("Gelu", pooled, domain=_CONTRIB) if gelu else self.op("Tanh", pooled), "classifier"
            )
        return x


def _quantise(matrix: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(-1), 1e-12) / largest
    return np.rint(matrix / scales[..., None]).astype(np.int8), scales.astype(np.float32)


def build_graph(weights: Weights, config: Mapping[str, Any], precision: Precision) -> bytes:
    """One unpadded text a call. The output is the head's logits, or with no head a vector for each token."""
    builder = _Builder(weights, config, precision)
    x, layers = builder.embeddings(), config["num_hidden_layers"]
    for index in range(layers):
        classifies = index == layers - 1 and "classifier.weight" in weights
        x = builder.layer(x, f"encoder.layer.{index}", first_token_only=classifies)
    output = helper.make_tensor_value_info(builder.head(x), TensorProto.FLOAT, None)
    shapes: dict[str, tuple[int, list[int | str]]] = {
        "words": (TensorProto.FLOAT, [1, "n", config["hidden_size"]]),
        "positions": (TensorProto.INT64, [1, "n"]),
        "types": (TensorProto.INT64, [1, "n"]),
        "distances": (TensorProto.INT64, [1, config["num_attention_heads"], "n", "n"]),
    }
    used = {name for node in builder.nodes for name in node.input}
    inputs = [helper.make_tensor_value_info(name, *shape) for name, shape in shapes.items() if name in used]
    graph = helper.make_graph(builder.nodes, "encoder", inputs, [output], builder.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())
