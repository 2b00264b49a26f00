id: possible-secret-review
version: 0.0.1
name: Possible secret review
description: Has a person say whether a new token in a test, doc or example is made up.

stage: post_run
guards:
  - possible-secret-guard
when: possible_secret
then: human_review_required
reviewers:
  - maintainer
