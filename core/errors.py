"""The one error that users read."""

from collections.abc import Iterable


class PiiError(Exception):
    """A cause and its fix. Neither may hold a protected value: both reach screens and models."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".rstrip()


def unknown_name(kind: str, name: str, known: Iterable[str]) -> PiiError:
    import difflib  # Late, since every command imports this module.

    choices = sorted(known)
    nearest = difflib.get_close_matches(name, choices, n=1, cutoff=0)
    hint = f"Did you mean `{nearest[0]}`? " if nearest else ""
    return PiiError(f"Unknown {kind} `{name}`.", f"{hint}Choose from: {', '.join(choices)}.")
