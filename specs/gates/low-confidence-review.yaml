id: low-confidence-review
version: 0.0.1
name: Low confidence review
description: Has a person look at a change that its own Cog is unsure of.

stage: post_run
guards:
  - confidence-guard
when: confidence < 0.80
then: human_review_required
reviewers:
  - maintainer
