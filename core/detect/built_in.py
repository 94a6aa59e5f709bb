"""The detectors that need no model."""

from pii.core.detect import exemptions, own_home, personal, secrets
from pii.core.detect.disguises import Disguises


def built_in_detectors() -> list[object]:
    plain = (exemptions, secrets, personal, own_home)
    return [*plain, Disguises(plain)]
