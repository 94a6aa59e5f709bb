"""What each of the dashboard's views is given, and what it gives back."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

from pii.core.errors import PiiError
from pii.core.session.session import Session

Fields = Mapping[str, str]

_KEPT_FORMS = 200


@dataclass(repr=False)
class Visit:
    """One sign-in. It sees the hosts and the policy as the shell that ran `pii dashboard` does."""

    folder: str
    config: str | None
    environment: Mapping[str, str]
    ends: float = 0
    message: str = ""
    shown: str = ""
    """What the next page reveals. Both are good for one page, so that Back and Reload hide it again."""


@dataclass(repr=False)
class HeldForms:
    """Typed values stay in memory under a random name, so that no address or history entry holds them."""

    _forms: dict[str, Fields] = field(default_factory=dict)

    def hold(self, fields: Fields) -> str:
        name = secrets.token_hex(6)
        self._forms = dict([*self._forms.items(), (name, fields)][-_KEPT_FORMS:])
        return name

    def get(self, name: str) -> Fields:
        if name not in self._forms:
            raise PiiError("What you typed is no longer kept.", "Go back, and type it again.")
        return self._forms[name]


@dataclass(frozen=True, repr=False)
class Asked:
    session: Session
    visit: Visit
    fields: Fields
    forms: HeldForms

    def text(self, name: str) -> str:
        return self.fields.get(name, "")

    def number(self, name: str, default: int = 0) -> int:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 18 else default


class Page(NamedTuple):
    template: str
    values: Mapping[str, Any]


def address(page: str, fields: Mapping[str, str] = {}, **changes: object) -> str:
    """Relative to the dashboard's root. Empty fields are left out."""
    query = urlencode({name: value for name, value in {**fields, **changes}.items() if value})
    return f"./{page}?{query}" if query else f"./{page}"
