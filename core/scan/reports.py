"""Findings as text, JSON and SARIF. None of them holds a value."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from urllib.parse import quote

from pii import __version__
from pii.core.guard.question import printable
from pii.core.scan.files import Finding


def as_text(findings: Sequence[Finding]) -> str:
    lines = (f"{printable(f.path)}:{f.line}:{f.column}: {f.category} ({f.rule})\n" for f in findings)
    return "".join(lines)


def as_json(findings: Sequence[Finding]) -> str:
    return json.dumps({"findings": [asdict(finding) for finding in findings]}, indent=2) + "\n"


def as_sarif(findings: Sequence[Finding]) -> str:
    categories = {finding.rule: finding.category for finding in findings}
    rules = [
        {"id": rule, "shortDescription": {"text": f"A value of the category {name}"}}
        for rule, name in categories.items()
    ]
    run = {
        "tool": {"driver": {"name": "pii", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding) -> dict[str, object]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path))},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "level": "error",
        "message": {"text": f"Found a value of the category {finding.category}."},
        "locations": [{"physicalLocation": place}],
    }
