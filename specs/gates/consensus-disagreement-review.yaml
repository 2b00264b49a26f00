id: consensus-disagreement-review
version: 0.0.1
name: Consensus disagreement review
description: Calls in an expert when the judges are split over a change.

stage: post_run
guards:
  - consensus-guard
when: consensus_disagreement > 0.25
then: expert_review_required
reviewers:
  - expert
