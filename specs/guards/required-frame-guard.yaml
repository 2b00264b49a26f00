id: required-frame-guard
version: 0.0.1
name: Required Frames
description: Looks for the files that every prompt is to carry.

extends: default
category: policy-safety
stages:
  - preflight
method: algorithmic
check: Every file under `frames` in gatehouse.yaml exists and can be read.
signals:
  - name: frames_missing
    type: boolean
    description: A Frame is missing or unreadable.
required: true
