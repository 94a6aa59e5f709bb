"""The dashboard's pages. They need no script, and the templates escape every value."""

import json
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, datetime
from http import HTTPStatus
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse, Response

from pii.core.errors import PiiError
from pii.core.policy import CATEGORIES
from pii.core.session import rules
from pii.core.session.session import Session
from pii.core.store import log_queries
from pii.core.system.launch import pii_command
from pii.service.context import Context
from pii.service.dashboard import proposals
from pii.service.dashboard.chart import DAYS, chart_of

Fields = Mapping[str, str]

_PAGE_ROWS = 25
_HEALTH_SECONDS = 20


class Pages:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._templates = Environment(
            loader=PackageLoader(__package__, "static"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
        )
        self._templates.filters |= {"moment": _moment, "number": "{:,}".format, "zip": zip}
        self._health: tuple[float, Any] = (0, None)
        # Whatever shows a value or changes something is a POST, which a link cannot cause.
        self._routes: Mapping[tuple[str, str], Callable[[Session, Fields], Response]] = {
            ("GET", ""): self._activity,
            ("POST", "show"): lambda session, fields: self._activity(session, fields, fields["placeholder"]),
            ("POST", "correct"): self._mark_correct,
            ("POST", "false-alarm"): self._mark_false_alarm,
            ("POST", "propose"): self._propose,
            ("POST", "approve"): self._approve,
            ("GET", "rules"): self._rules,
            ("POST", "show-rule"): lambda session, fields: self._rules(session, fields, fields["number"]),
            ("POST", "undo"): self._undo,
        }

    def respond(self, method: str, page: str, fields: Fields) -> Response:
        if page == "style.css":
            return Response((files(__package__) / "static/style.css").read_bytes(), media_type="text/css")
        if (method, page) not in self._routes:
            return _go_to("./")
        try:
            return self._routes[method, page](self._context.sessions.one_off(), fields)
        except PiiError as error:
            return self._render("problem", HTTPStatus.BAD_REQUEST, error=error)

    def _activity(self, session: Session, fields: Fields, shown: str = "") -> Response:
        stores = session.stores
        totals = log_queries.totals(stores.log, time.time() - DAYS * 86400)
        by_action: Counter[str] = Counter()
        for total in totals:
            by_action[total.action] += total.times
        rows = log_queries.newest(stores.log, fields, int(fields.get("before") or 0), _PAGE_ROWS + 1)
        filters = _filters(fields)
        return self._render(
            "activity",
            hosts=self._hosts(),
            policy=session.policy,
            by_action=by_action,
            chart=chart_of(totals, date.today()),
            categories=CATEGORIES,
            rows=rows[:_PAGE_ROWS],
            filters=filters,
            view=_view(fields),
            older=len(rows) > _PAGE_ROWS and urlencode({**filters, "before": rows[_PAGE_ROWS - 1].id}),
            newest=fields.get("before") and f"?{urlencode(filters)}",
            labels=stores.corrections.labels,
            shown=shown and proposals.stored_entry(session, shown),
        )

    def _hosts(self) -> list[dict[str, Any]]:
        """From `pii status`, so that the page and the command never disagree."""
        if time.time() - self._health[0] > _HEALTH_SECONDS:
            status = subprocess.run(pii_command("status", "--json"), capture_output=True, check=False)
            self._health = time.time(), json.loads(status.stdout)["hosts"]
        known = self._context.hosts
        return [{"name": name, "title": known[name].title, **self._health[1][name]} for name in known]

    def _mark_correct(self, session: Session, fields: Fields) -> Response:
        entry = proposals.stored_entry(session, fields["placeholder"])
        session.stores.corrections.add("correct", entry.placeholder, entry.category)
        return _go_to(f"./?{_view(fields)}#row-{int(fields['row'])}")

    def _mark_false_alarm(self, session: Session, fields: Fields) -> Response:
        entry = proposals.stored_entry(session, fields["placeholder"])
        session.stores.corrections.add("false-alarm", entry.placeholder, entry.category)
        return self._propose(session, fields)

    def _propose(self, session: Session, fields: Fields, asks_again: bool = False) -> Response:
        return self._render(
            "proposal", proposal=_proposal(session, fields), fields=fields, asks_again=asks_again
        )

    def _approve(self, session: Session, fields: Fields) -> Response:
        proposal = _proposal(session, fields)
        if proposal.needs_second_yes and "second_yes" not in fields:
            return self._propose(session, fields, asks_again=True)
        rules.add(session, proposal.kind, proposal.value)
        return _go_to("rules")

    def _rules(self, session: Session, fields: Fields, shown: str = "") -> Response:
        return self._render("rules", rules={it.id: it for it in session.in_force.rules}, shown=shown)

    def _undo(self, session: Session, fields: Fields) -> Response:
        for rule in session.in_force.rules:
            if rule.id == fields["number"]:
                rules.undo(session, rule)
        return _go_to("rules")

    def _render(self, page: str, status: HTTPStatus = HTTPStatus.OK, **values: object) -> Response:
        html = self._templates.get_template(f"{page}.html").render(page=page, **values)
        return HTMLResponse(html.encode(errors="replace"), status)


def _proposal(session: Session, fields: Fields) -> proposals.Proposal:
    if "placeholder" in fields:
        return proposals.never_mask(session, fields["placeholder"])
    return proposals.always_mask(session, fields.get("value", ""), fields.get("sample", ""))


def _filters(fields: Fields) -> dict[str, str]:
    return {name: fields[name] for name in log_queries.FILTERS if fields.get(name)}


def _view(fields: Fields) -> str:
    """The query that leads back to the same rows."""
    return urlencode({name: fields[name] for name in (*log_queries.FILTERS, "before") if fields.get(name)})


def _go_to(address: str) -> Response:
    return RedirectResponse(address, HTTPStatus.SEE_OTHER)


def _moment(when: float | str) -> str:
    """The log gives seconds, and `pii status` an ISO time."""
    moment = (
        datetime.fromisoformat(when).astimezone() if isinstance(when, str) else datetime.fromtimestamp(when)
    )
    return f"today {moment:%H:%M}" if moment.date() == date.today() else f"{moment.day} {moment:%b %H:%M}"
