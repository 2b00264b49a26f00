id: schema-guard
version: 0.0.1
name: Data files parse
description: Parses the JSON and YAML files that a change touches.

extends: default
category: algorithmic
stages:
  - post_run
method: algorithmic
check: Every changed JSON and YAML file still parses.
signals:
  - name: schema_valid
    type: boolean
    description: All of them parse.
required: true
