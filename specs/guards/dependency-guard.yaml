id: dependency-guard
version: 0.0.1
name: Dependencies
description: Compares the manifests of npm, Python, Cargo, Go and Maven before and after a change.

extends: default
category: policy-safety
stages:
  - post_run
method: algorithmic
check: No dependency is added, and none has another version or source.
signals:
  - name: dependency_changed
    type: boolean
    description: A dependency was added, or has another version or source. Removing one does not count.
  - name: dependencies_added
    type: number
    description: How many dependencies are new.
  - name: dependencies_updated
    type: number
    description: How many have another version or source. A manifest that cannot be read counts as one.
  - name: dependencies_removed
    type: number
    description: How many are gone.
required: true
