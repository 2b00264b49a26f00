id: tool-violation-retry
version: 0.0.1
name: Tool violation retry
description: >-
  Undoes an attempt that touched a protected path or git's set-up, and has the Cog try again. The
  third such attempt ends the run.

stage: in_flight
guards:
  - tool-use-policy-guard
when: tool_violation
then: retry
max_retries: 2
