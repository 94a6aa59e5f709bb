"""The detector plugin for keys, tokens and passwords."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from pii.core.detect.document import Document
from pii.core.detect.rules import RuleSet
from pii.core.detect.secrets.blocks import key_middles, kubernetes_secrets, private_keys
from pii.core.detect.secrets.fields import in_cookies, in_fields
from pii.core.detect.secrets.tokens import by_context
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span

_RULES = RuleSet("secrets*.toml")
_READERS = (private_keys, key_middles, kubernetes_secrets, in_fields, in_cookies, by_context)


@hookimpl
def pii_detect(documents: Sequence[Document], policy: Policy) -> list[Iterator[Span]]:
    readers = (partial(_RULES.find, policy=policy), *_READERS) if policy.masks("secret") else ()
    return [chain(*(read(document) for read in readers)) for document in documents]
