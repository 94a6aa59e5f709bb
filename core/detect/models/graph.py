"""Writes an ONNX graph whose large tensors stream to a second file, which onnxruntime maps into memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from pii.core.detect.models.catalog import WEIGHTS

Floats = NDArray[np.float32]
Port = tuple[str, int, Sequence[int | str]]

_PAGE = 4096
_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"FusedMatMul", "Gelu", "MatMulIntegerToFloat", "QuickGelu", "RotaryEmbedding"}

# x86 without VNNI adds two byte products in 16 bits: 2 * 255 * 64 fits there, 2 * 255 * 127 saturates.
WEIGHT_LEVELS = 64
_INPUT_LEVELS = 127


class Graph:
    """Each method adds nodes or constants, and returns the names of their values."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._unit = self.real(1 / _INPUT_LEVELS)
        self._zero_point = self.constant(np.uint8(128))

    def constant(self, value: ArrayLike) -> str:
        array, name = np.asarray(value), f"c{len(self._constants)}"
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, entry in {
            "location": WEIGHTS,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._weights.write(np.ascontiguousarray(array).view(np.uint8).data)
        self._constants.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def real(self, value: float) -> str:
        return self.constant(np.float32(value))

    def many(self, count: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"n{len(self._nodes)}_{index}" for index in range(count)]
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.many(1, operator, *inputs, **attributes)[0]

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.integers(*shape))

    def transpose(self, value: str, *order: int) -> str:
        return self.op("Transpose", value, perm=order)

    def look_up(self, table: ArrayLike, indices: str) -> str:
        return self.op("Cast", self.op("Gather", self.constant(table), indices), to=TensorProto.FLOAT)

    def quantize(self, rows: str) -> tuple[str, str]:
        """Bytes, and each row's scale. Rows are scaled alone, so a loud token cannot blur the others."""
        peak = self.op("ReduceMax", self.op("Abs", rows), self.integers(-1))
        scale = self.op("Add", peak, self.real(1e-12))
        return self.op("QuantizeLinear", self.op("Div", rows, scale), self._unit, self._zero_point), scale

    def product(self, quantized: str, matrix: Floats) -> str:
        """`matrix` is inputs by outputs. The caller multiplies by the scale that `quantize` gave."""
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LEVELS
        levels = self.constant(np.rint(matrix / steps).astype(np.int8))
        return self.op(
            "MatMulIntegerToFloat", quantized, levels, self._unit, self.constant(steps), self._zero_point
        )

    def linear(self, rows: str, matrix: Floats, bias: Floats) -> str:
        quantized, scale = self.quantize(rows)
        return self.op("Add", self.op("Mul", self.product(quantized, matrix), scale), self.constant(bias))

    def exact_linear(self, rows: str, matrix: Floats, bias: Floats) -> str:
        return self.op("Add", self.op("MatMul", rows, self.constant(matrix)), self.constant(bias))

    def save(self, path: Path, inputs: Sequence[Port], output: str) -> None:
        graph = helper.make_graph(
            self._nodes,
            path.parent.name,
            [helper.make_tensor_value_info(*port) for port in inputs],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), path)
