"""Invented values to plant. Each call makes new ones, so that no earlier run can have taught them."""

import secrets
import string


def random_text(length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
    return "".join(secrets.choice(alphabet) for _ in range(length))


def new_email() -> str:
    # Not under a reserved example domain: those stay readable.
    return f"ines.varga{random_text(5, string.digits)}@fernpost-mail.net"


def new_key() -> str:
    return "AKIA" + random_text(16, string.ascii_uppercase + "234567")
