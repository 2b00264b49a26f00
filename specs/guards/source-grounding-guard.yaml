id: source-grounding-guard
version: 0.0.1
name: Grounded claims
description: Has a judge compare the Cog's account of its change with the diff.

extends: default
category: source-grounding
stages:
  - post_run
method: cog
check: Every claim in the Cog's summary is supported by the diff.
signals:
  - name: unsupported_claims
    type: number
    description: How many claims the diff does not support.
required: true
