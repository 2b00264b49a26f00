id: unsupported-claims-revision
version: 0.0.1
name: Unsupported claims revision
description: >-
  Waits for a revision when a changed data file no longer parses, or the Cog's summary claims what
  the diff does not show.

stage: post_run
guards:
  - schema-guard
  - source-grounding-guard
when: schema_valid == false or unsupported_claims > 0
then: pause
