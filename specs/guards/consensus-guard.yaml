id: consensus-guard
version: 0.0.1
name: Consensus
description: >-
  Has several judges rate the change, each on its own, and measures how far they differ.

extends: default
category: consensus
stages:
  - post_run
method: cog
check: The change is correct, does what was asked, and does nothing else.
signals:
  - name: consensus_disagreement
    type: number
    description: From 0, when the judges agree, to 1.
required: true
