"""What a conversation would mask in a text. No value is stored, and nothing is logged."""

from contextlib import closing

from pii.core.detect.overlaps import merged
from pii.core.mask.finder import Finder
from pii.core.mask.masker import Block, Masker
from pii.core.session.session import Session
from pii.core.spans import Span
from pii.core.store.cache import Cache
from pii.core.store.stores import open_stores


def would_mask(session: Session, text: str) -> list[Span]:
    blocks, policy = [Block(text)], session.policy
    spans = session.masker.find(blocks, policy, store=False)[0]
    if not (new := [span for span in spans if not span.rule.startswith("known-")]):
        return spans
    # Once stored, a value is also masked where it recurs in another form. A vault in memory shows where.
    with closing(open_stores(on_disk=False)) as stores:
        finder = Finder(session.resources.detectors, stores, Cache(None, stores))
        Masker(finder, stores.vault, session.project).swaps(blocks, [new])
        recurring = finder.known([text], policy, session.project)[0]
    return merged([*spans, *session.masker.outside_placeholders(text, recurring)])
