"""The detectors that come with pii."""

from pii.core.detect import exemptions, own_home, personal, secrets
from pii.core.detect.disguises import Disguises
from pii.core.detect.tagger import plugin as tagger


def built_in_detectors(*, with_tagger: bool = False) -> list[object]:
    plain = (exemptions, secrets, personal, own_home, *([tagger] if with_tagger else []))
    return [*plain, Disguises(plain)]
