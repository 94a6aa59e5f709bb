"""Writes the networks as ONNX."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from training.network import WIDTH


class _Odds(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, vectors: Tensor, features: Tensor) -> Tensor:
        return self.network(vectors[None], features[None]).softmax(-1)[0]  # type: ignore[no-any-return]


def write(network: nn.Module, file: Path, *, eight_bit: bool) -> None:
    names = ["vectors", "features"]
    sample = torch.zeros(20, WIDTH), torch.zeros(20, 3, dtype=torch.int32)
    axes = {name: {0: "pieces"} for name in names}
    with TemporaryDirectory() as folder:
        exact = Path(folder, file.name) if eight_bit else file
        torch.onnx.export(
            _Odds(network).eval(),
            sample,
            exact,
            input_names=names,
            dynamic_axes=axes,
            dynamo=False,
            opset_version=20,
        )
        if eight_bit:
            # Seven bits for the weights: processors without VNNI overflow on eight.
            quantize_dynamic(
                exact,
                file,
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                extra_options={"MatMulConstBOnly": True},
            )
    onnx.checker.check_model(file)
