id: quality-drift-review
version: 0.0.1
name: Quality drift review
description: >-
  Calls in an expert when this project's runs are getting worse, or a change did not do what it
  was for.

stage: continuous
guards:
  - regression-guard
  - outcome-guard
when: regression_rate > 0.10 or outcome_met == false
then: expert_review_required
reviewers:
  - expert
