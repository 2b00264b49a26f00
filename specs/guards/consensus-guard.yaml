id: consensus-guard
version: 0.0.1
name: Consensus
description: Asks two or more judges, each on its own, whether the change is right.

extends: default
category: consensus
stages:
  - post_run
method: cog
check: The change is correct, does what was asked, and does nothing else.
signals:
  - name: consensus_disagreement
    type: number
    description: The share of the judges that reject the change, from 0 to 1.
required: true
