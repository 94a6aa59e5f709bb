"""openai/privacy-filter as a graph: eight layers of windowed attention and 128 experts, four to a token."""

import numpy as np
from onnx import TensorProto

from pii.core.detect.models.catalog import ATTENTION_BLOCK as BLOCK
from pii.core.detect.models.checkpoint import Checkpoint
from pii.core.detect.models.graph import Graph, Port

_LAYERS = 8
_WIDTH = 640
_HEAD = 64
_QUERY_HEADS = 14
_KEY_HEADS = 2
_GROUP = _QUERY_HEADS // _KEY_HEADS
_EXPERTS = 128
_CHOSEN = 4
_SWIGLU_LIMIT = 7

INPUTS: tuple[Port, ...] = (
    ("tokens", TensorProto.INT64, ["tokens"]),
    ("positions", TensorProto.INT64, [1, "tokens"]),
    ("cosines", TensorProto.FLOAT, ["positions", _HEAD // 2]),
    ("sines", TensorProto.FLOAT, ["positions", _HEAD // 2]),
    ("keys", TensorProto.INT64, ["blocks", "window"]),
    ("mask", TensorProto.FLOAT, ["blocks", 1, BLOCK, "window"]),
)


def logits(graph: Graph, weights: Checkpoint) -> str:
    def normed(rows: str, name: str) -> str:
        scale = graph.constant(weights.floats(f"{name}.weight"))
        return graph.op("SimplifiedLayerNormalization", rows, scale, epsilon=1e-5, axis=-1)

    rows = graph.look_up(weights.stored("model.embed_tokens.weight"), "tokens")
    for index in range(_LAYERS):
        layer = f"model.layers.{index}"
        attended = _attention(graph, weights, f"{layer}.self_attn", normed(rows, f"{layer}.input_layernorm"))
        rows = graph.op("Add", rows, attended)
        mixed = _mixture(graph, weights, f"{layer}.mlp", normed(rows, f"{layer}.post_attention_layernorm"))
        rows = graph.op("Add", rows, mixed)
    return graph.exact_linear(normed(rows, "model.norm"), *weights.dense("score"))


def _project(graph: Graph, weights: Checkpoint, layer: str, rows: str) -> tuple[str, str, str]:
    """Rotated queries and keys, and values, each as tokens by heads by head width."""
    scales = {f"{layer}.q_proj": _HEAD**-0.5, f"{layer}.k_proj": 1, f"{layer}.v_proj": 1}
    heads = _QUERY_HEADS + _KEY_HEADS
    sizes = graph.integers(heads * _HEAD, _KEY_HEADS * _HEAD)
    both, values = graph.many(2, "Split", graph.linear(rows, *weights.joined(scales)), sizes, axis=1)
    rotated = graph.op(
        "RotaryEmbedding",
        *(graph.reshape(both, 1, -1, heads * _HEAD), "positions", "cosines", "sines"),
        interleaved=1,
        num_heads=heads,
        rotary_embedding_dim=_HEAD,
    )
    sizes = graph.integers(_QUERY_HEADS, _KEY_HEADS)
    queries, keys = graph.many(2, "Split", graph.reshape(rotated, -1, heads, _HEAD), sizes, axis=1)
    return queries, keys, graph.reshape(values, -1, _KEY_HEADS, _HEAD)


def _attention(graph: Graph, weights: Checkpoint, layer: str, rows: str) -> str:
    """Each block of queries attends to the rows that the `keys` input lists for it."""
    queries, keys, values = _project(graph, weights, layer, rows)

    # The attention sink is one more key, with no value. An extra dimension carries its logit.
    widen = graph.integers(0, 0, 0, 0, 0, 1)
    sink_logits = np.pad(weights.floats(f"{layer}.sinks")[:, None], ((0, 0), (_HEAD, 0)))
    sink_key = np.pad(np.ones((1, _KEY_HEADS, 1), np.float32), ((0, 0), (0, 0), (_HEAD, 0)))
    queries = graph.op("Add", graph.op("Pad", queries, widen), graph.constant(sink_logits))
    keys = graph.op("Concat", graph.op("Pad", keys, widen), graph.constant(sink_key), axis=0)
    values = graph.op("Pad", values, graph.integers(0, 0, 0, 1, 0, 0))

    keys, values = (
        graph.op("Gather", graph.transpose(part, 1, 0, 2), "keys", axis=1) for part in (keys, values)
    )
    queries = graph.transpose(graph.reshape(queries, -1, BLOCK, _KEY_HEADS, _GROUP, _HEAD + 1), 2, 0, 3, 1, 4)
    queries = graph.reshape(queries, _KEY_HEADS, -1, _GROUP * BLOCK, _HEAD + 1)
    scores = graph.reshape(graph.op("FusedMatMul", queries, keys, transB=1), _KEY_HEADS, 0, _GROUP, BLOCK, -1)
    shares = graph.op("Softmax", graph.op("Add", scores, "mask"), axis=-1)
    attended = graph.op("MatMul", graph.reshape(shares, _KEY_HEADS, 0, _GROUP * BLOCK, -1), values)
    attended = graph.transpose(graph.reshape(attended, _KEY_HEADS, -1, _GROUP, BLOCK, _HEAD), 1, 3, 0, 2, 4)
    return graph.linear(graph.reshape(attended, -1, _QUERY_HEADS * _HEAD), *weights.dense(f"{layer}.o_proj"))


def _mixture(graph: Graph, weights: Checkpoint, layer: str, rows: str) -> str:
    """Sorts the tokens by expert, so that each expert's matrices are read once in a call."""
    routing = graph.exact_linear(rows, *weights.dense(f"{layer}.router"))
    strengths, choices = graph.many(2, "TopK", routing, graph.integers(_CHOSEN))
    choices = graph.reshape(choices, -1)
    total = graph.op("Shape", choices)
    experts, order = graph.many(2, "TopK", choices, total, largest=0)
    _, original_order = graph.many(2, "TopK", order, total, largest=0)
    ones = graph.op("Expand", graph.integers(1), total)
    counts = graph.op("ScatterElements", graph.integers(*[0] * _EXPERTS), choices, ones, reduction="add")

    def by_expert(quantized: str, scale: str, name: str, columns: slice, shift: float = 0) -> str:
        name = f"{layer}.experts.{name}"
        groups = graph.many(_EXPERTS, "Split", quantized, counts, axis=0)
        parts = [graph.product(group, weights.part(name, at)[:, columns]) for at, group in enumerate(groups)]
        biases = graph.op(
            "Gather", graph.constant(weights.floats(f"{name}_bias")[:, columns] + shift), experts
        )
        return graph.op("Add", graph.op("Mul", graph.op("Concat", *parts, axis=0), scale), biases)

    sources = graph.op("Div", order, graph.integers(_CHOSEN))
    quantized, scale = (graph.op("Gather", part, sources) for part in graph.quantize(rows))
    gate = by_expert(quantized, scale, "gate_up_proj", slice(_WIDTH))
    gate = graph.op("QuickGelu", graph.op("Clip", gate, "", graph.real(_SWIGLU_LIMIT)), alpha=1.702)
    up = by_expert(quantized, scale, "gate_up_proj", slice(_WIDTH, None), shift=1)
    up = graph.op("Clip", up, graph.real(1 - _SWIGLU_LIMIT), graph.real(1 + _SWIGLU_LIMIT))
    answers = by_expert(*graph.quantize(graph.op("Mul", gate, up)), "down_proj", slice(None))

    answers = graph.reshape(graph.op("Gather", answers, original_order), -1, _CHOSEN, _WIDTH)
    shares = graph.reshape(graph.op("Softmax", strengths), -1, 1, _CHOSEN)
    return graph.reshape(graph.op("MatMul", shares, answers), -1, _WIDTH)
