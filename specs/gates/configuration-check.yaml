id: configuration-check
version: 0.0.1
name: Configuration check
description: Ends a run that is not set up to work, before anything is paid for.

stage: preflight
guards:
  - required-frame-guard
  - permission-guard
  - data-source-authorization-guard
when: frames_missing or permission_denied or unauthorized_source
then: stop_and_escalate
reviewers:
  - maintainer
