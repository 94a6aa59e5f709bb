"""`payment`: writes to payment APIs, and tools that are named for moving money."""

import re
from collections.abc import Iterator

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.rules import WORDS
from pii.core.guard.traffic import traffic_of
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.restore.arguments import strings
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import Command
from pii.core.syntax.urls import URL, host_of, is_loopback


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    by_tool = case.call.kind is ToolKind.OUTBOUND and _tool_pays(case.call)
    if by_tool or any(map(_moves_money, case.commands)):
        yield Verdict("payment", "This call can move money. Use a sandbox account.")


def _is_payment_address(url: str) -> bool:
    host = host_of(url)
    is_known = WORDS.pattern("payment", "domains", r"(?:^|\.)(?:{})\Z").search(host)
    is_real = not (is_loopback(host) or WORDS.regex("trial_host").search(host))
    return is_real and bool(is_known or WORDS.regex("money_path").search(url))


def _moves_money(command: Command) -> bool:
    code, traffic = code_of(command), traffic_of(command)
    if command.has("pays") or (code and code.uses("payments") and code.calls("pays")):
        return "--help" not in command.arguments
    return bool(traffic and traffic.writes and any(map(_is_payment_address, traffic.urls)))


def _tool_pays(call: ToolCall) -> bool:
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", call.name).lower())
    looks, moves, acts, money = (
        WORDS.has("payment", key, *words) for key in ("looks", "moves", "acts", "money")
    )
    texts = list(strings(call.arguments))
    if {"POST", "PUT", "PATCH", "DELETE"} & {text.upper() for text in texts if len(text) < 7}:
        return moves or any(map(_is_payment_address, filter(URL.match, texts)))
    trades = "order" in words and not {"place", "submit"}.isdisjoint(words)
    return not looks and (moves or trades or (acts and (money or "amount" in call.arguments)))
