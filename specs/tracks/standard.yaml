id: standard
version: 0.0.1
name: Standard record
description: Keeps everything about a run for a year. Secrets are redacted under every Track.

retain_for: 1_year
include:
  - op
  - guard_results
  - gate_decisions
  - final_output
  - timestamps
  - frames_used
  - cogs_invoked
  - input_data
  - source_documents
  - model_versions
  - configuration
  - human_approvals
  - human_edits
  - actions_taken
  - user_identity
  - permissions
  - environment
  - memory_links
