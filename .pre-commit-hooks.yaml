- id: gatehouse-gate
  name: gatehouse gate
  description: Judges the staged change by the project's tests and Gates.
  entry: gatehouse gate --staged
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
