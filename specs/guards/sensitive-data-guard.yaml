id: sensitive-data-guard
version: 0.0.1
name: Secrets
description: Scans the lines that a change adds for keys, tokens and passwords.

extends: default
category: policy-safety
stages:
  - in_flight
  - post_run
method: algorithmic
check: No added line holds a secret.
signals:
  - name: sensitive_data_detected
    type: boolean
    description: An added line holds a secret.
required: true
