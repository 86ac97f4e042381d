# Hooks for https://pre-commit.com. Any file may be one that a guard reads, so they always run.
- id: hookproof
  name: Test the agent hooks
  description: Builds hookproof from this repository, and replays the project's scenarios.
  language: rust
  entry: hookproof test-hooks --ci --allow-skips
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: hookproof-installed
  name: Test the agent hooks
  description: Replays the project's scenarios with the hookproof that is on PATH. It needs no Rust.
  language: system
  entry: hookproof test-hooks --ci --allow-skips
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
