# Runs gatehouse.yml again when a review comes or goes, so that its one check follows the approval.
# A fork's token cannot do that: there, press "Re-run jobs" after approving.
name: Gatehouse review

on:
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

jobs:
  rerun:
    if: github.event.review.state != 'commented' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          run=$(gh run list --workflow gatehouse.yml --commit "$HEAD" --limit 1 --json databaseId --jq '.[0].databaseId')
          while [ "$(gh run view "$run" --json status --jq .status || echo completed)" != completed ]; do sleep 15; done
          gh run rerun "$run"
