"""`payment`: writes to payment APIs, and tools that are named for moving money."""

import re
from collections.abc import Iterator

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.network.destinations import traffic_of
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.restore.arguments import strings
from pii.core.syntax.shell import inline
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.urls import URL, host_of, is_loopback

_DOMAINS = """stripe.com paypal.com braintreegateway.com braintree-api.com squareup.com adyen.com
    adyenpayments.com checkout.com mollie.com gocardless.com wise.com transferwise.com revolut.com plaid.com
    dwolla.com razorpay.com paystack.co flutterwave.com klarna.com paddle.com lemonsqueezy.com chargebee.com
    recurly.com authorize.net worldpay.com cybersource.com mercadopago.com iyzipay.com payu.com airwallex.com
    mercury.com brex.com ramp.com moderntreasury.com increase.com coinbase.com kraken.com binance.com
    alpaca.markets payoneer.com sumup.com mangopay.com xendit.co midtrans.com alipay.com venmo.com monzo.com
    bunq.com"""
_MONEY_PATH = re.compile(
    r"(?i)/(?:payouts?|refunds?|charges|payments|payment[_-]intents|transfers|withdraw\w*)\b"
)
_TRIAL_HOST = re.compile(r"(?<![a-z])(?:sandbox|paper)|sandbox\.")
_MOVING_COMMANDS = {
    "stripe": "create update delete post confirm capture cancel pay refund reverse finalize_invoice",
    **dict.fromkeys(("cast", "solana", "spl-token", "electrum"), "send transfer payto"),
    **dict.fromkeys(
        ("bitcoin-cli", "lncli"), "sendtoaddress sendmany sendrawtransaction payinvoice sendcoins"
    ),
}
_SDK_WRITE = re.compile(r"\.(?:create|modify|capture|confirm|pay|refund|sale|cancel)\w*\s*\(")
_SDKS = "stripe paypalrestsdk braintree square razorpay adyen mollie gocardless_pro"
_LOOKING = (
    "get list search retrieve read fetch find describe show check lookup query view preview estimate count"
)
_MOVING = "pay refund payout withdraw wire charge purchase buy sell remit disburse"
_MONEY = """payment payments money funds payout payouts refund refunds charge charges withdrawal crypto eth
    btc usdc ach"""
_MONEY_SERVERS = "stripe paypal square adyen wise revolut plaid bank banking wallet coinbase mercury payments"
_REASON = "This call can move money. Use a sandbox account, or ask the user to agree."


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    if any(map(_moves_money, case.commands)) or (
        case.call.kind is ToolKind.OUTBOUND and _tool_pays(case.call)
    ):
        yield Verdict("payment", _REASON)


def _is_payment_address(url: str) -> bool:
    host = host_of(url)
    if is_loopback(host) or _TRIAL_HOST.search(host):
        return False
    return any(f".{host}".endswith(f".{domain}") for domain in names(_DOMAINS)) or bool(
        _MONEY_PATH.search(url)
    )


def _moves_money(command: Command) -> bool:
    if names(_MOVING_COMMANDS.get(command.program, "")) & set(options(command.arguments).operands[:3]):
        return "--help" not in command.arguments
    code = inline.code_of(command)
    if code and names(_SDKS) & set(code.modules) and _SDK_WRITE.search(code.skeleton):
        return True
    traffic = traffic_of(command)
    if not (traffic and traffic.writes):
        return False
    urls = [text for text in traffic.payload if host_of(text) in traffic.remote_hosts]
    return any(map(_is_payment_address, urls))


def _tool_pays(call: ToolCall) -> bool:
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", call.name).lower())
    texts = list(strings(call.arguments))
    if {"POST", "PUT", "PATCH", "DELETE"} & {text.upper() for text in texts if len(text) < 7}:
        return any(_is_payment_address(text) for text in texts if URL.match(text)) or bool(
            names(_MOVING) & set(words)
        )
    if names(_LOOKING) & set(words):
        return False
    about_money = names(f"{_MONEY} {_MONEY_SERVERS}") & set(words) or "amount" in call.arguments
    acts = names(
        "create send make transfer execute submit initiate issue capture confirm approve place"
    ) & set(words)
    trades = "order" in words and {"place", "submit"} & set(words)
    return bool(names(_MOVING) & set(words) or (about_money and acts) or trades)
