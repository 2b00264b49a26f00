id: review-path-guard
version: 0.0.1
name: Paths under review
description: Notices a change to a path that `review` in gatehouse.yaml covers.

extends: default
category: policy-safety
stages:
  - post_run
method: algorithmic
check: No file that the `review` setting covers is added, changed or deleted.
signals:
  - name: review_path_changed
    type: boolean
    description: A file that `review` covers was added, changed or deleted.
  - name: review_files_changed
    type: number
    description: How many such files there are.
required: true
