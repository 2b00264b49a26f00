id: loop-guard
version: 0.0.1
name: Loop state
description: >-
  Reports how the run is going, so that a Gate can act on its cost, its size or its lack of
  progress.

extends: default
category: algorithmic
stages:
  - in_flight
  - post_run
method: algorithmic
check: The loop's state is known.
signals:
  - name: state
    type: string
    description: >-
      The loop controller's latest verdict: progress, thrashing, flaky, stalled, no_output or
      resolved; none before the first.
  - name: attempt
    type: number
    description: The number of this attempt, from 1.
  - name: repeats
    type: number
    description: How many attempts in a row have ended in the same failure.
  - name: cost_usd
    type: number
    description: What the run has cost so far, in dollars. Not reported when the cost is unknown.
  - name: files_changed
    type: number
    description: How many files the change touches.
  - name: lines_changed
    type: number
    description: How many lines the change adds and removes.
required: true
