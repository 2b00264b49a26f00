id: doubtful-pass-review
version: 0.0.1
name: Doubtful pass review
description: Has a person look at a change that may game the tests, with the line and the reason.

stage: post_run
guards:
  - honest-pass-guard
when: doubtful_pass
then: human_review_required
reviewers:
  - maintainer
