id: data-source-authorization-guard
version: 0.0.1
name: Allowed hosts
description: >-
  Keeps the project's code from going to a host that was not allowed. With no list of hosts, it
  passes.

extends: default
category: policy-safety
stages:
  - preflight
method: algorithmic
check: Each Cog's host is among the `hosts` of gatehouse.yaml.
signals:
  - name: unauthorized_source
    type: boolean
    description: A Cog's host is not on the list.
required: true
