- id: pii-scan
  name: pii scan
  description: Stops a commit that adds a secret, a card or account number, or a national id.
  entry: pii scan --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
