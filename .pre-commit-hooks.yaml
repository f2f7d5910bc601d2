# Hooks for https://pre-commit.com. They always run, since pre-commit does not count a deleted file as a change.
- id: cdk8s-hami-synth
  name: HAMi's manifests are up to date
  description: Fails if the generated folder is stale, or if the values get a warning.
  language: node
  entry: cdk8s-hami synth --check --strict
  args: [--fleet, fleet.yaml, -o, clusters]
  pass_filenames: false
  always_run: true
- id: cdk8s-hami-check
  name: The manifests are consistent
  description: Checks the links between the Kubernetes objects in the folders that args names.
  language: node
  entry: cdk8s-hami check
  args: [clusters]
  pass_filenames: false
  always_run: true
