name: hookproof

# No `paths:` filter: a required check that does not start stays pending.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

env:
  # SET THESE TWO: the git repository that hookproof is built from, and a tag or commit in it.
  # hookproof has no public address yet, so the URL is a placeholder.
  HOOKPROOF_GIT: https://github.com/OWNER/hookproof
  HOOKPROOF_REV: v0.1.0

jobs:
  hooks:
    name: hookproof
    runs-on: ubuntu-latest
    timeout-minutes: 30
    defaults:
      run:
        working-directory: .
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `diff` needs the merge base
          persist-credentials: false

      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.hookproof
          key: hookproof-${{ runner.os }}-${{ runner.arch }}-${{ env.HOOKPROOF_GIT }}-${{ env.HOOKPROOF_REV }}
      - name: Build hookproof
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          if [[ $HOOKPROOF_GIT == */OWNER/* ]]; then
            echo "::error::Set HOOKPROOF_GIT and HOOKPROOF_REV in this workflow"
            exit 1
          fi
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --root ~/.hookproof --git "$HOOKPROOF_GIT" --rev "$HOOKPROOF_REV" hookproof
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.hookproof
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: echo "$HOME/.hookproof/bin" >>"$GITHUB_PATH"

      # Install here whatever your hooks need and the runner lacks.

      - name: Test the hooks
        id: test
        run: hookproof test-hooks --project . --ci --sandbox require

      - name: Compare with the base (the label weaker-hooks-ok allows a weaker guard)
        if: ${{ !cancelled() && steps.test.outcome != 'skipped' }}
        env:
          BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
          # A merge queue has no labels, and each pull request in it has passed this check already.
          ALLOW: ${{ (github.event_name == 'merge_group' || contains(github.event.pull_request.labels.*.name, 'weaker-hooks-ok')) && '--allow-weaker' || '' }}
        run: hookproof diff "$BASE" --project . --ci --sandbox require ${ALLOW:+"$ALLOW"}
