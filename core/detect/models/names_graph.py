"""dslim/distilbert-NER as a graph: six layers of full attention over a padded batch."""

import numpy as np
from onnx import TensorProto

from pii.core.detect.models.checkpoint import Checkpoint
from pii.core.detect.models.graph import Graph, Port

_LAYERS = 6
_HEADS = 12
_HEAD = 64

INPUTS: tuple[Port, ...] = (
    ("tokens", TensorProto.INT64, ["texts", "length"]),
    ("positions", TensorProto.INT64, ["length"]),
    ("mask", TensorProto.FLOAT, ["texts", 1, 1, "length"]),
)


def logits(graph: Graph, weights: Checkpoint) -> str:
    def normed_sum(first: str, second: str, name: str) -> str:
        scale, shift = (graph.constant(weights.floats(f"{name}.{part}")) for part in ("weight", "bias"))
        return graph.op("LayerNormalization", graph.op("Add", first, second), scale, shift, epsilon=1e-12)

    def embedded(kind: str, indices: str) -> str:
        table = weights.stored(f"distilbert.embeddings.{kind}_embeddings.weight")
        return graph.look_up(table.astype(np.float16), indices)

    words, positions = embedded("word", "tokens"), embedded("position", "positions")
    rows = normed_sum(words, positions, "distilbert.embeddings.LayerNorm")
    for index in range(_LAYERS):
        layer = f"distilbert.transformer.layer.{index}"
        attended = _attention(graph, weights, f"{layer}.attention", rows)
        rows = normed_sum(rows, attended, f"{layer}.sa_layer_norm")
        wide = graph.op("Gelu", graph.linear(rows, *weights.dense(f"{layer}.ffn.lin1")))
        narrow = graph.linear(wide, *weights.dense(f"{layer}.ffn.lin2"))
        rows = normed_sum(rows, narrow, f"{layer}.output_layer_norm")
    return graph.exact_linear(rows, *weights.dense("classifier"))


def _attention(graph: Graph, weights: Checkpoint, layer: str, rows: str) -> str:
    scales = {f"{layer}.q_lin": _HEAD**-0.5, f"{layer}.k_lin": 1, f"{layer}.v_lin": 1}
    projected = graph.reshape(graph.linear(rows, *weights.joined(scales)), 0, 0, 3 * _HEADS, _HEAD)
    queries, keys, values = graph.many(
        3, "Split", graph.transpose(projected, 0, 2, 1, 3), axis=1, num_outputs=3
    )
    scores = graph.op("Add", graph.op("FusedMatMul", queries, keys, transB=1), "mask")
    attended = graph.op("MatMul", graph.op("Softmax", scores, axis=-1), values)
    attended = graph.reshape(graph.transpose(attended, 0, 2, 1, 3), 0, 0, _HEADS * _HEAD)
    return graph.linear(attended, *weights.dense(f"{layer}.out_lin"))
