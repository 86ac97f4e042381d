name: hooks

# The required check. No `paths:` filter: a required check that does not start stays pending.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

env:
  LABEL: weaker-hooks-ok
  PROJECT: .
  SANDBOX: require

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
      - name: Build hookproof
        run: cargo build --locked && echo "$PWD/target/debug" >>"$GITHUB_PATH"

      - name: Test the hooks
        id: test
        run: cargo xtask test-hooks --ci --sandbox "$SANDBOX"

      # The label allows only the commit that it was given on. That run leaves a note in the cache, for later
      # runs on the same commit.
      - name: Recall whether the label was given on this commit
        if: ${{ !cancelled() && contains(github.event.pull_request.labels.*.name, env.LABEL) }}
        uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/hookproof-allowed
          key: hookproof-allowed-${{ env.LABEL }}-${{ github.base_ref }}-${{ github.event.pull_request.head.sha }}

      - name: Compare with the base
        if: ${{ !cancelled() && steps.test.outcome != 'skipped' }}
        env:
          BASE: ${{ github.event.merge_group.base_sha }}
          LABELLED: ${{ contains(github.event.pull_request.labels.*.name, env.LABEL) }}
          JUST_LABELLED: ${{ github.event.action == 'labeled' && github.event.label.name == env.LABEL }}
        run: |
          base=${BASE:-${GITHUB_BASE_REF:+refs/remotes/origin/$GITHUB_BASE_REF}}
          if [[ -z $base ]]; then
            echo "::error::The event $GITHUB_EVENT_NAME has no base to compare with. Name one, or leave the comparison out"
            exit 1
          fi
          compare=(hookproof diff "$base" --project "$PROJECT" --ci --sandbox "$SANDBOX")
          allowed=$RUNNER_TEMP/hookproof-allowed
          if [[ $JUST_LABELLED == true ]]; then
            echo "$LABEL" >"$allowed"
          fi
          # A merge queue has no labels, and each pull request in it has passed this check already.
          if [[ $GITHUB_EVENT_NAME == merge_group || (-f $allowed && $(<"$allowed") == "$LABEL") ]]; then
            compare+=(--allow-weaker)
          elif [[ $LABELLED == true ]]; then
            echo "::notice::The label $LABEL was not given on this commit. To allow it too, remove the label and add it again"
          fi
          "${compare[@]}"
