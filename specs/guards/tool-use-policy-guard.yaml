id: tool-use-policy-guard
version: 0.0.1
name: Protected paths
description: Keeps an attempt from rewriting the rules that it runs under.

extends: default
category: policy-safety
stages:
  - in_flight
method: algorithmic
check: The change touches no protected path, and leaves git's hooks and configuration alone.
signals:
  - name: tool_violation
    type: boolean
    description: A protected path, a git hook or git's configuration was changed.
required: true
