"""Invented values for the host tests. All but NAME and ADDRESS are found by the rules alone."""

from pii.installer.verify.planted import new_email, new_key, random_text

USER = "tokoro"
NAME = "Siobhan O'Faherty"
ADDRESS = "48 Larkspur Lane"
EMAIL = new_email()
PHONE = "+1 415 867 2931"
KEY = new_key()
PASSWORD = f"{random_text(6)}\"7'q\\{random_text(6)}"


def emails(*channels):
    """A new address for each channel, so that a leak names the way it took."""
    return {channel: new_email() for channel in channels}
