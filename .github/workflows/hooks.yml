name: hooks

# The required check. No `paths:` filter: a required check that does not start stays pending.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

jobs:
  hooks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `diff` needs the merge base
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # The cache is the one that ci.yml saves on main, which every pull request can read.
      - uses: Swatinem/rust-cache@v2
        with:
          shared-key: dev

      - name: Test the hooks
        id: test
        run: cargo xtask test-hooks --ci --sandbox require

      - name: Compare with the base (the label weaker-hooks-ok allows a weaker guard)
        if: ${{ !cancelled() && steps.test.outcome != 'skipped' }}
        env:
          BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
          # A merge queue has no labels, and each pull request in it has passed this check already.
          ALLOW: ${{ (github.event_name == 'merge_group' || contains(github.event.pull_request.labels.*.name, 'weaker-hooks-ok')) && '--allow-weaker' || '' }}
        run: cargo xtask diff "$BASE" --ci --sandbox require ${ALLOW:+"$ALLOW"}
