"""`pii clean-history`: takes secrets out of the transcripts that hosts have already stored."""
