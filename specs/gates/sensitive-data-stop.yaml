id: sensitive-data-stop
version: 0.0.1
name: Sensitive data stop
description: Ends the run when an attempt adds a secret, before its code is executed.

stage: in_flight
guards:
  - sensitive-data-guard
when: sensitive_data_detected
then: stop_and_escalate
reviewers:
  - maintainer
