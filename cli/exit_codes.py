"""Exit codes beside 0 and the 1 of a finding."""

FAILED = 2
NOTHING_SELECTED = 64
