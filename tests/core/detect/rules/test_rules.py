import pytest

from pii.core.detect.document import Document
from pii.core.detect.overlaps import merged
from pii.core.detect.rules import RuleSet
from pii.core.policy import Policy
from pii.core.spans import Span
from tests.core.detect.examples import generated, marked, unmarked

EVERY_RULE = RuleSet("*.toml")


def found_by(rule, text):
    document = Document(text)
    spans = [span for span in EVERY_RULE.find(document, Policy(preset="all")) if span.rule == rule.id]
    lines = (line for span in merged(spans) for line in document.lines_in_original(span.start, span.end))
    return marked(text, [Span(*line, rule.category, rule.id) for line in lines])


@pytest.mark.parametrize("rule", EVERY_RULE.rules, ids=lambda rule: rule.id)
def test_a_rule_finds_exactly_its_true_examples_and_none_of_its_false_ones(rule):
    assert rule.true and rule.false
    assert all("«" in example for example in rule.true)
    for example in map(generated, [*rule.true, *rule.false]):
        assert found_by(rule, unmarked(example)) == example


def test_rule_ids_are_unique_and_keywords_are_lower_case():
    assert len({rule.id for rule in EVERY_RULE.rules}) == len(EVERY_RULE.rules)
    assert [word for rule in EVERY_RULE.rules for word in rule.keywords if word != word.lower()] == []
