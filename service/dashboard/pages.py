"""Takes each request to its view, and draws the result. The templates escape every value."""

from collections.abc import Callable, Mapping
from functools import partial
from http import HTTPStatus
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse, Response

from pii.core.errors import PiiError
from pii.service.context import Context
from pii.service.dashboard import conversations, display, log, rules, search
from pii.service.dashboard.visit import Asked, Fields, HeldForms, Page, Visit, address

ASSETS = {"style.css": "text/css", "page.js": "text/javascript"}

_VIEWS: Mapping[str, Callable[[Asked], Page]] = {
    "": conversations.overview,
    "conversation": conversations.conversation,
    "values": conversations.values,
    "search": search.results,
    "rules": rules.listing,
    "decide": rules.proposal,
    "log": log.listing,
}


def _show(asked: Asked) -> str:
    asked.visit.shown = asked.text("show")
    return asked.text("back")


# Whatever reveals a value or changes something is a POST, which a link cannot cause. Each gives the address
# to go on to, so that no history entry is a POST, which Back could not show.
_ACTIONS: Mapping[str, Callable[[Asked], str]] = {
    "show": _show,
    "search": search.submit,
    "propose": rules.propose,
    "approve": rules.approve,
    "undo": rules.undo,
}

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "static"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= display.FILTERS
_TEMPLATES.globals |= {"address": address}


class Pages:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._forms = HeldForms()

    def respond(self, visit: Visit, method: str, page: str, fields: Fields) -> Response:
        asked = Asked(self._context.sessions.one_off(visit.folder, visit.config), visit, fields, self._forms)
        try:
            if method == "POST" and page in _ACTIONS:
                return RedirectResponse(f"./{_ACTIONS[page](asked).removeprefix('./')}", HTTPStatus.SEE_OTHER)
            if page not in _VIEWS:
                raise PiiError("There is no such page.", "Start again from the conversations.")
            return self._drawn(asked, page, _VIEWS[page](asked))
        except PiiError as error:
            return problem(error, HTTPStatus.BAD_REQUEST)

    def _drawn(self, asked: Asked, page: str, view: Page) -> Response:
        visit = asked.visit
        message, shown, visit.message, visit.shown = visit.message, visit.shown, "", ""
        titles = {name: host.title for name, host in self._context.hosts.items()}
        around = {
            "fields": asked.fields,
            "here": partial(address, page, asked.fields),
            "message": message,
            "vault": display.Values(asked.session, shown),
            "hosts": {**titles, "cli": "Command line", "api": "Other client"},
        }
        return _html(view.template, HTTPStatus.OK, {**around, **view.values})


def problem(error: PiiError, status: HTTPStatus) -> Response:
    return _html("problem", status, {"error": error, "message": ""})


def asset(name: str) -> Response:
    return Response((files(__package__) / "static" / name).read_bytes(), media_type=ASSETS[name])


def _html(template: str, status: HTTPStatus, values: Mapping[str, object]) -> Response:
    html = _TEMPLATES.get_template(f"{template}.html").render(template=template, **values)
    return HTMLResponse(html.encode(errors="replace"), status)
