"""The published models, pinned by revision and hash, and the files that each is built into."""

from dataclasses import dataclass

GRAPH = "graph.onnx"
WEIGHTS = "weights.bin"
TOKENIZER = "tokenizer.json"
BUILT_FILES = (GRAPH, WEIGHTS, TOKENIZER)

# Raise it with any change to a graph, so that installations build again.
GRAPH_VERSION = 1
ATTENTION_BLOCK = 32


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    revision: str
    checkpoint: Source
    tokenizer: Source
    graph_module: str
    built_bytes: int

    @property
    def sources(self) -> tuple[Source, Source]:
        return self.tokenizer, self.checkpoint

    @property
    def download_bytes(self) -> int:
        return self.tokenizer.size + self.checkpoint.size


PRIVACY = Model(
    name="privacy-filter",
    repository="openai/privacy-filter",
    revision="7ffa9a043d54d1be65afb281eddf0ffbe629385b",
    checkpoint=Source(
        "model.safetensors", 2_798_989_498, "06f66b87650b988b04e218285f9fe3df6a4943416b6ffa8171f07bc56cf12a9d"
    ),
    tokenizer=Source(
        TOKENIZER, 27_868_174, "0614fe83cadab421296e664e1f48f4261fa8fef6e03e63bb75c20f38e37d07d3"
    ),
    graph_module="pii.core.detect.models.privacy_graph",
    built_bytes=1_600_000_000,
)
NAMES = Model(
    name="distilbert-ner",
    repository="dslim/distilbert-NER",
    revision="dfa2838a127384aabb82ed7719e16dab84c42a2a",
    checkpoint=Source(
        "model.safetensors", 260_803_668, "235ecd699f650ca36513b122d11ce5a80339be1388f06c33c2278368b99914e1"
    ),
    tokenizer=Source(TOKENIZER, 669_021, "cb26b43c98e8266ae3e99c2a583cf8315d73b33a17e6b20b4df7ff1f22392d34"),
    graph_module="pii.core.detect.models.names_graph",
    built_bytes=90_000_000,
)
MODELS = (NAMES, PRIVACY)
