name: Debate
on: # zizmor: ignore[dangerous-triggers] the pull request is never checked out
  issue_comment: {types: [created]}
  pull_request: {types: [labeled, opened, ready_for_review, closed]}
concurrency: >- # one queue per PR, which events that skip the jobs never join
  debate-${{ contains(github.event.comment.body, '/debate') && github.event.issue.number ||
  (startsWith(github.event.label.name, 'debate:') || github.event.action != 'labeled' && !github.event.pull_request.draft) &&
  github.event.pull_request.head.repo.id == github.event.repository.id && github.event.number || github.run_id }}
jobs:
  record: # may write the decisions log, holds no vendor key
    if: contains(github.event.comment.body, '/debate') && github.event.issue.pull_request ||
      (startsWith(github.event.label.name, 'debate:') || github.event.action != 'labeled' && !github.event.pull_request.draft) &&
      github.event.pull_request.head.repo.id == github.event.repository.id
    runs-on: ubuntu-latest
    permissions: {contents: write, issues: write, pull-requests: write}
    steps:
      - uses: OWNER/reviewbot@<ref>
        with: {phase: record}
  debate: # holds the keys, cannot write to the repository
    needs: record
    if: ${{ !cancelled() && needs.record.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions: {contents: read, issues: write, pull-requests: write}
    steps:
      - uses: OWNER/reviewbot@<ref>
        with:
          phase: debate
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
