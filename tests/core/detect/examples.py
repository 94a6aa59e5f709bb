"""Examples are written with «» around each value, and `{{a-z0-9:20}}` for random characters of a class."""

import random
import re
import string

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.policy import Policy
from pii.core.system.plugins import plugin_manager

DETECTOR = Detector(plugin_manager(built_in_detectors()))
WITH_TAGGER = Detector(plugin_manager(built_in_detectors(with_tagger=True)))


def generated(example):
    """The example with its shapes filled in, the same on every run."""
    draw = random.Random(example.encode(errors="replace"))

    def fill(shape):
        alphabet = re.findall(f"[{shape[1]}]", string.printable)
        return "".join(draw.choices(alphabet, k=int(shape[2])))

    return re.sub(r"\{\{([^{}\s]+):(\d+)\}\}", fill, example)


def unmarked(example):
    return example.replace("«", "").replace("»", "")


def marked(text, spans):
    for span in sorted(spans, reverse=True):
        text = f"{text[: span.start]}«{text[span.start : span.end]}»{text[span.end :]}"
    return text


def as_detected(example, detector=DETECTOR, /, **policy):
    """The example with its marks where the detector puts them: the rules alone, unless another is given."""
    text = unmarked(example)
    return marked(text, detector.find([text], Policy(**policy))[0])
