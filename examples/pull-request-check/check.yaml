# .github/workflows/check.yaml, in a repository that has cdk8s-hami in its package.json and its YAML in manifests/.
name: Check manifests
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      - run: npx --no cdk8s-hami check manifests --format sarif > findings.sarif
      # Findings make the step above fail, and are what there is to upload.
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with: { sarif_file: findings.sarif }
