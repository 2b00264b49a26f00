id: confidence-guard
version: 0.0.1
name: Confidence
description: >-
  Passes on how sure the Cog said it was. It is skipped when the Cog did not say, which leaves a
  Gate that reads it undecided.

extends: default
category: algorithmic
stages:
  - in_flight
  - post_run
method: algorithmic
check: The Cog reported its confidence in the change.
signals:
  - name: confidence
    type: number
    description: From 0 to 1, as the Cog reported it.
required: false
