"""The sizes past which input is refused."""

from pii.core.errors import PiiError

MAX_BODY_BYTES = 64 * 2**20
"""Before and after decompression. Providers stop at about half of this."""


def too_large() -> PiiError:
    return PiiError(f"The input is over {MAX_BODY_BYTES >> 20} MB.", "Split it, or start a new conversation.")


def too_deep() -> PiiError:
    return PiiError("The request's own JSON is nested more than 200 levels deep.", "Send it as a string.")
