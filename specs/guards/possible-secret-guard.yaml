id: possible-secret-guard
version: 0.0.1
name: Possible secrets
description: Notices a new token in a test, doc or example, which may be a fixture or a real credential.

extends: default
category: policy-safety
stages:
  - post_run
method: algorithmic
check: No test, doc or example gains a generated value where a credential would stand.
signals:
  - name: possible_secret
    type: boolean
    description: A test, doc or example has a new token that may be real.
required: true
