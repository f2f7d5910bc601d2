# .github/workflows/check.yaml, in a repository that holds the fleet example, the clusters/ folder generated from it,
# and cdk8s-hami in its package.json.
name: Check the fleet
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write
defaults:
  run: { shell: bash }
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      # This is the pull request merged into its base, so HEAD^ is the base.
      - uses: actions/checkout@v5
        with: { fetch-depth: 2, persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: npm ci

      - name: The values get no warning, and clusters/ is up to date
        run: npx --no cdk8s-hami synth --fleet fleet.yaml -o clusters --check --strict

      - name: Each cluster is consistent
        if: ${{ !cancelled() }}
        run: npx --no cdk8s-hami check clusters --format sarif > findings.sarif
      # Findings make the step above fail, and are what there is to upload.
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with: { sarif_file: findings.sarif }

      - name: Compare with the base
        id: compare
        if: ${{ !cancelled() }}
        # Exit code 1 with a report means that something differs, which is what a pull request is for.
        run: |
          git worktree add --quiet --detach .base HEAD^
          mkdir -p .base/clusters
          npx --no cdk8s-hami diff --fleet fleet.yaml --against .base/clusters --format markdown > comment.md ||
            [[ $? == 1 && -s comment.md ]]
          cat comment.md >> "$GITHUB_STEP_SUMMARY"

      - name: Comment
        # A pull request from a fork may not comment. Its report is in the job's summary.
        if: ${{ !cancelled() && steps.compare.outcome == 'success' && !github.event.pull_request.head.repo.fork }}
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}

      - name: List the images to mirror
        run: npx --no cdk8s-hami images --fleet fleet.yaml | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
