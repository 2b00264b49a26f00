id: expert-sampling-guard
version: 0.0.1
name: Expert review
description: Asks a person who knows the code to read the change.

extends: default
category: expert
stages:
  - post_run
method: human
check: The change is sound, and safe to hand over.
signals:
  - name: expert_approved
    type: boolean
    description: The person approved the change.
  - name: high_risk
    type: boolean
    description: The person marked the change as risky.
required: true
