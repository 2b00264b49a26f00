id: outcome-guard
version: 0.0.1
name: Outcome
description: Asks a person whether the change did what it was for.

extends: default
category: outcome
stages:
  - continuous
method: human
check: The change achieved its goal.
signals:
  - name: outcome_met
    type: boolean
    description: The person says that it did.
required: false
