"""The user's rules for the links of one host."""

import re
from collections.abc import Iterator

from pii.core.detect.exemptions import in_domains
from pii.core.policy import Policy
from pii.core.spans import Span

_LINK = re.compile(
    r"""(?<![\w.@-])(?:[a-z]{2,10}://(?:[^\s/@]{1,200}@)?)?([\w-]++(?:\.[\w-]++)++|(?<=//)[\w-]++)"""
    r"""(?:[:/?#](?:[^\s"'`<>()\[\]|,;.]++|[.,;](?=\w))++)?"""
)


def masked_hosts(text: str, policy: Policy) -> Iterator[Span]:
    for link in _LINK.finditer(text) if "mask" in policy.urls.values() else ():
        if _rule_for(link[1], policy) == "mask":
            yield Span(*link.span(), "url", "masked-host")


def without_allowed_hosts(text: str, spans: list[Span], policy: Policy) -> list[Span]:
    """An email address or a key inside such a link is still masked."""

    def is_allowed(span: Span) -> bool:
        lead = re.search(r"\S*\Z", text[max(span.start - 200, 0) : span.start])
        link = _LINK.search(text, span.start - len(lead[0] if lead else ""), span.end)
        return link is not None and _rule_for(link[1], policy) == "off"

    return (
        [span for span in spans if span.category != "url" or not is_allowed(span)] if policy.urls else spans
    )


def _rule_for(host: str, policy: Policy) -> str | None:
    """The rule for the longest matching domain."""
    domains = [domain for domain in policy.urls if in_domains(host, [domain])]
    return policy.urls[max(domains, key=len)] if domains else None
