id: default
version: 0.0.1
name: Default policy
description: >-
  A Cog changes only the project's own files, leaves protected paths alone, adds no secrets, and
  does not weaken the tests that judge it.
