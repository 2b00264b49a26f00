id: dependency-review
version: 0.0.1
name: Dependency review
description: Has a person look at a change that adds a dependency, or changes the version or source of one.

stage: post_run
guards:
  - dependency-guard
when: dependency_changed
then: human_review_required
reviewers:
  - maintainer
