id: path-review
version: 0.0.1
name: Path review
description: >-
  Has a person look at a change to the paths that `review` in gatehouse.yaml lists. That setting
  turns it on.

stage: post_run
guards:
  - review-path-guard
when: review_path_changed
then: human_review_required
reviewers:
  - maintainer
