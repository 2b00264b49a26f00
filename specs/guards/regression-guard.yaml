id: regression-guard
version: 0.0.1
name: Trend over runs
description: >-
  Compares the newer half of this project's last 20 finished runs with the older half. It is
  skipped until there are four.

extends: default
category: regression-drift
stages:
  - continuous
method: algorithmic
check: Recent runs are resolved as often as earlier ones were.
signals:
  - name: regression_rate
    type: number
    description: From 0 to 1, how far the share of resolved runs has fallen.
required: false
