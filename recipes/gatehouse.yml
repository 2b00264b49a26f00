# Copy this to .github/workflows, with gatehouse-review.yml, and make `gate` a required check.
# The pull request's code runs in `gate`, with that job's rights. Give it no secret, and never use
# `pull_request_target`.
name: Gatehouse

on: pull_request

permissions: {}

concurrency:
  group: gatehouse-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  PULL: ${{ github.event.pull_request.number }}

jobs:
  gate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    steps:
      # An approval counts if it is of this very commit, and its author may write to the repository.
      - name: Find an approval
        id: approval
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          api="repos/$GITHUB_REPOSITORY"
          gh api --paginate "$api/pulls/$PULL/reviews" > "$RUNNER_TEMP/reviews.json"
          jq -rs --arg head "$HEAD" '
            add | map(select(.user and .state != "COMMENTED" and .state != "PENDING"))
            | group_by(.user.login) | map(last)
            | .[] | select(.state == "APPROVED" and .commit_id == $head) | .user.login
          ' "$RUNNER_TEMP/reviews.json" | while read -r login; do
            case "$(gh api "$api/collaborators/$login/permission" --jq .permission)" in
              admin | write) echo "by=$login" >> "$GITHUB_OUTPUT" ;;
            esac
          done

      - uses: actions/setup-node@v4
        with:
          node-version: 22

      # Not from the project's own dependencies, which the pull request can change.
      - name: Install Gatehouse
        env:
          PACKAGE: ${{ vars.GATEHOUSE_PACKAGE }}
        run: npm install --global --install-links "${PACKAGE:?Set the variable GATEHOUSE_PACKAGE}"

      # This is the merge of the pull request, so the rules are those of the base branch's tip.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          # If git LFS holds text, which is searched for secrets only once it is fetched:
          # lfs: true

      - name: Install what the tests need
        run: npm ci

      - name: Judge the change
        env:
          APPROVER: ${{ steps.approval.outputs.by }}
        run: >-
          gatehouse gate --base "origin/$GITHUB_BASE_REF" --approved-by "$APPROVER" --format github
          --write "markdown=$GITHUB_STEP_SUMMARY" --write "markdown=$RUNNER_TEMP/comment.md"

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gatehouse-comment
          path: ${{ runner.temp }}/comment.md
          overwrite: true

  # It runs none of the pull request's code. A fork's token cannot comment: the job summary has the same text.
  comment:
    needs: gate
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: gatehouse-comment

      - name: Post the comment, or update it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          api="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$api/$PULL/comments" --jq '
            .[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- gatehouse gate -->"))) | .id
          ' | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$api/comments/$id" --field body=@comment.md
          else
            gh api --silent "$api/$PULL/comments" --field body=@comment.md
          fi
