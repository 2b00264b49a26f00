id: permission-guard
version: 0.0.1
name: Permissions
description: Makes sure that the run can do its work at all.

extends: default
category: policy-safety
stages:
  - preflight
method: algorithmic
check: The workspace is writable, and every Cog that needs a key has one.
signals:
  - name: permission_denied
    type: boolean
    description: The workspace cannot be written to, or a key is missing.
required: true
