id: release-approval
version: 0.0.1
name: Release approval
description: Hands over no change until a person has approved it.

stage: post_run
guards:
  - expert-sampling-guard
when: always
then: human_approval_required
otherwise: stop
reviewers:
  - maintainer
