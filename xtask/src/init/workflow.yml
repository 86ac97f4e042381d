name: hookproof

# No `paths:` filter: a required check that does not start stays pending.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  # A pull request can read the cache of the default branch, but not that of another pull request.
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Where hookproof is installed from: a git repository as URL#TAG or URL#COMMIT, or a release archive
  # for x86-64 Linux as URL#sha256=CHECKSUM.
  HOOKPROOF_FROM: https://github.com/OWNER/hookproof#REVISION
  # The pull-request label that allows a weaker guard.
  LABEL: weaker-hooks-ok
  PROJECT: .
  SANDBOX: require

jobs:
  hooks:
    name: hookproof
    runs-on: ubuntu-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
        working-directory: .
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `diff` needs the merge base
          submodules: recursive
          persist-credentials: false

      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.hookproof
          key: hookproof-${{ runner.os }}-${{ runner.arch }}-${{ env.HOOKPROOF_FROM }}
      - name: Install hookproof
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          address=${HOOKPROOF_FROM%#*} pin=${HOOKPROOF_FROM##*#}
          if [[ $address == */OWNER/* || $HOOKPROOF_FROM != *'#'* ]]; then
            echo "::error::Set HOOKPROOF_FROM in this workflow"
            exit 1
          elif [[ $pin == sha256=* ]]; then
            archive=$RUNNER_TEMP/hookproof.tar.gz
            curl --fail --silent --show-error --location --retry 3 --output "$archive" "$address"
            echo "${pin#sha256=}  $archive" | shasum -a 256 --check
            mkdir -p ~/.hookproof/bin
            tar -xzf "$archive" -C ~/.hookproof/bin --strip-components 1
          else
            rustup toolchain install stable --profile minimal
            cargo +stable install --locked --root ~/.hookproof --git "$address" --rev "$pin" hookproof
          fi
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.hookproof
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: echo "$HOME/.hookproof/bin" >>"$GITHUB_PATH"

      # Install here whatever your hooks need and the runner lacks.

      - name: Test the hooks
        id: test
        run: hookproof test-hooks --project "$PROJECT" --ci --sandbox "$SANDBOX"

      # The label allows only the commit that it was given on. That run leaves a note in the cache, for later
      # runs on the same commit.
      - name: Recall whether the label was given on this commit
        if: ${{ !cancelled() && contains(github.event.pull_request.labels.*.name, env.LABEL) }}
        uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/hookproof-allowed
          key: hookproof-allowed-${{ env.LABEL }}-${{ github.base_ref }}-${{ github.event.pull_request.head.sha }}

      - name: Compare with the base
        if: ${{ !cancelled() && steps.test.outcome != 'skipped' && github.event_name != 'push' }}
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
