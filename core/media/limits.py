"""What pii reads at most, and the error for what it cannot check."""

from pii.core.errors import PiiError

MAX_BYTES = 50_000_000
MAX_PIXELS = 64_000_000
MAX_SIDE = 32_000
MAX_LINES = 5_000
MAX_PAGES = 600
MAX_SCANNED_PAGES = 50
# For the pictures beside a PDF's text: as much as the scanned pages hold.
MAX_PICTURE_PIXELS = 200_000_000
MAX_PAGE_CHARACTERS = 200_000
MAX_SECONDS = 240


class Withheld(PiiError):
    """The picture or PDF could not be checked, so none of it may go on."""


class Interrupted(Withheld):
    """The reading was cancelled, ran out of time or crashed, so another try may succeed."""


def past_limit(limit: int, unit: str) -> Withheld:
    return Withheld(f"The file has more than {limit:,} {unit}.", "Split it, or send only the part you need.")


def unreadable(kind: str) -> Withheld:
    return Withheld(f"The {kind} is damaged or cut short.", "Save it again, or paste its text.")
