id: report-quality-guard
version: 0.0.1
name: Summary quality
description: Has a judge rate the Cog's summary as a reviewer would read it.

extends: default
category: outcome
stages:
  - post_run
method: cog
check: >-
  The summary says clearly what changed and why, and each figure in it comes from the diff or the
  test output.
signals:
  - name: quality
    type: number
    description: From 0, useless, to 1, clear and complete.
  - name: ungrounded_figures
    type: number
    description: How many figures have no source.
required: false
