"""The two networks: the tagger, cut from a pretrained encoder, and the small gate that runs before it."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from pii.core.detect.tagger.networks import CLASSES, WINDOW
from pii.core.detect.tagger.pieces import GAPS, SHAPES
from pii.core.detect.word_lists import BITS

WIDTH, HEADS, LAYERS = 384, 12, 6
GATE_WIDTH, GATE_DILATIONS = 64, (1, 1, 2, 4)
_PRETRAINED_NAMES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "first_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "second_norm": ("output.LayerNorm",),
}


class Features(nn.Module):
    """What a piece's vector does not say: the gap before it, its shape, and the lists that hold its word."""

    bits: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gap = nn.Parameter(torch.zeros(GAPS, width))
        self.shape = nn.Parameter(torch.zeros(SHAPES, width))
        self.lists = nn.Parameter(torch.zeros(BITS, width))
        bits = torch.arange(1 << BITS)[:, None] >> torch.arange(BITS) & 1
        self.register_buffer("bits", bits.float(), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        tables = self.gap, self.shape, self.bits @ self.lists
        gap, shape, lists = (functional.embedding(features[..., at], each) for at, each in enumerate(tables))
        return gap + shape + lists


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, x: Tensor, visible: Tensor | None) -> Tensor:
        parts = self.attend(x).split(WIDTH, 2)
        query, key, value = (
            part.reshape(x.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2) for part in parts
        )
        scores = (query * (WIDTH // HEADS) ** -0.5) @ key.transpose(2, 3)
        if visible is not None:
            scores = scores.masked_fill(~visible, -1e4)
        x = self.first_norm(x + self.mix((scores.softmax(-1) @ value).transpose(1, 2).flatten(2)))
        return self.second_norm(x + self.narrow(functional.gelu(self.widen(x))))  # type: ignore[no-any-return]


class TaggerNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.zeros(WINDOW, WIDTH))
        self.features, self.norm = Features(WIDTH), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, len(CLASSES))

    def start_from(self, pretrained: Mapping[str, Tensor]) -> None:
        positions = pretrained["embeddings.position_embeddings.weight"][:WINDOW]
        state = {"positions": positions + pretrained["embeddings.token_type_embeddings.weight"][0]}
        for part in ("weight", "bias"):
            state[f"norm.{part}"] = pretrained[f"embeddings.LayerNorm.{part}"]
            for layer in range(LAYERS):
                for ours, theirs in _PRETRAINED_NAMES.items():
                    tensors = [pretrained[f"encoder.layer.{layer}.{name}.{part}"] for name in theirs]
                    state[f"layers.{layer}.{ours}.{part}"] = torch.cat(tensors)
        self.load_state_dict(state, strict=False)

    def forward(self, vectors: Tensor, features: Tensor, positions: Tensor | None = None) -> Tensor:
        """`positions` restart at 0 for each text that training packs into one window."""
        if positions is None:
            placed, visible = self.positions[: vectors.shape[1]], None
        else:
            texts = (positions == 0).cumsum(1)
            placed = functional.embedding(positions, self.positions)
            visible = (texts[:, :, None] == texts[:, None, :])[:, None]
        x = self.norm(vectors + placed + self.features(features))
        for layer in self.layers:
            x = layer(x, visible)
        return self.head(x)  # type: ignore[no-any-return]


class GateNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.features = nn.Linear(WIDTH, GATE_WIDTH), Features(GATE_WIDTH)
        self.steps = nn.ModuleList(nn.Linear(3 * GATE_WIDTH, GATE_WIDTH) for _ in GATE_DILATIONS)
        self.head = nn.Linear(GATE_WIDTH, len(CLASSES))

    def forward(self, vectors: Tensor, features: Tensor) -> Tensor:
        x = self.first(vectors * 16) + 4 * self.features(features)
        for distance, step in zip(GATE_DILATIONS, self.steps, strict=True):
            padded = functional.pad(x, (0, 0, distance, distance))
            x = x + step(torch.cat([padded[:, : -2 * distance], x, padded[:, 2 * distance :]], 2)).relu()
        return self.head(x)  # type: ignore[no-any-return]
