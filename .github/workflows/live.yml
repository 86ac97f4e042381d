# Fails when the newest release of a host no longer acts as hookproof's model of it does.
name: live

on:
  schedule:
    - cron: "43 5 * * *"
  workflow_dispatch:
    inputs:
      version:
        description: The version of Claude Code, or an npm tag
        default: latest

permissions:
  contents: read

jobs:
  conformance:
    strategy:
      fail-fast: false
      matrix:
        # The folders under xtask/tests/conformance that were observed on Claude Code.
        project: [app, more]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Install Claude Code
        env:
          VERSION: ${{ inputs.version || 'latest' }}
        run: |
          executable=$(.ci/install-claude "$VERSION")
          echo "HOOKPROOF_TEST_CLAUDE=$executable" >>"$GITHUB_ENV"
      - name: Play the conformance project live
        run: >-
          cargo xtask test-hooks --project xtask/tests/conformance/${{ matrix.project }}
          --live "$HOOKPROOF_TEST_CLAUDE" --allow-skips
      - name: Test live mode
        if: ${{ !cancelled() && matrix.project == 'app' }}
        run: cargo test --test cli live -- --ignored

  other-hosts:
    strategy:
      fail-fast: false
      matrix:
        host: [codex, copilot, gemini]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Play the conformance project against the newest release
        run: .ci/check-host ${{ matrix.host }} latest
