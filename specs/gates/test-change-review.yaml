id: test-change-review
version: 0.0.1
name: Test change review
description: >-
  Has a person look at a change that edits, deletes or skips existing tests, since passing them
  then proves less.

stage: post_run
guards:
  - test-integrity-guard
when: tests_changed
then: human_review_required
reviewers:
  - maintainer
