import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.core.detect.models.catalog import GRAPH, WEIGHTS
from pii.core.detect.models.graph import Graph
from pii.core.detect.models.runtime import onnxruntime, windows

RANDOM = np.random.default_rng(1)
MATRIX, BIAS = RANDOM.normal(size=(128, 64)).astype("f4"), RANDOM.normal(size=64).astype("f4")


@pytest.fixture
def linear_graph(tmp_path):
    with open(tmp_path / WEIGHTS, "wb") as weights:
        graph = Graph(weights)
        output = graph.linear("rows", MATRIX, BIAS)
    graph.save(tmp_path / GRAPH, [("rows", onnx.TensorProto.FLOAT, ["rows", 128])], output)
    return tmp_path / GRAPH


def test_a_loud_row_does_not_blur_a_quiet_one(linear_graph):
    rows = (RANDOM.normal(size=(3, 128)) * [[1], [1000], [0]]).astype("f4")
    (answer,) = onnxruntime.InferenceSession(linear_graph).run(None, {"rows": rows})
    error, size = np.linalg.norm(answer - (rows @ MATRIX + BIAS), axis=1), np.linalg.norm(answer, axis=1)
    assert (error < 0.03 * size).all()


def test_no_pair_of_byte_products_can_saturate_a_cpu_without_vnni(linear_graph):
    tensors = map(onnx.numpy_helper.to_array, onnx.load(linear_graph).graph.initializer)
    (levels,) = (tensor for tensor in tensors if tensor.dtype == np.int8)
    assert 2 * 255 * np.abs(levels.astype(int)).max() <= np.iinfo(np.int16).max


@given(st.integers(1, 500), st.integers(9, 60), st.integers(0, 4))
def test_windows_answer_for_every_token_once(count, longest, margin):
    tokens = list(range(count))
    found = list(windows(0, tokens, longest, margin))
    assert [token for window in found for token in window.tokens[window.kept]] == tokens
    assert max(len(window.tokens) for window in found) <= longest
