name: hookproof
description: Tests coding-agent hooks, and fails a pull request that weakens them. Check out with fetch-depth 0 and submodules first.

inputs:
  project:
    description: The project's folder.
    default: '.'
  sandbox:
    description: Whether hooks are confined (require, auto or off).
    default: require
  diff:
    description: Whether to compare with the base after testing.
    default: 'true'
  base:
    description: The revision to compare with. By default, the base of the pull request or merge group. A push has none.
    default: ''
  label:
    description: The pull-request label that allows a weaker guard, in the commit that it is given on.
    default: weaker-hooks-ok

runs:
  using: composite
  steps:
    # hookproof is built from the repository and revision that `uses:` names.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        hash=$(find Cargo.* xtask/src hooks/guard scenarios -type f -exec shasum -a 256 {} + | sort | shasum -a 256)
        printf 'folder=%s\nhash=%s\n' "$PWD" "${hash%% *}" >>"$GITHUB_OUTPUT"
        echo "$HOME/.hookproof/bin" >>"$GITHUB_PATH"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ~/.hookproof
        key: hookproof-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Build hookproof
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        SOURCE: ${{ steps.source.outputs.folder }}
      run: |
        rustup toolchain install stable --profile minimal
        cargo +stable install --locked --root ~/.hookproof --path "$SOURCE" --target-dir "$RUNNER_TEMP/hookproof"
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ~/.hookproof
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Test the hooks
      id: test
      shell: bash
      env:
        PROJECT: ${{ inputs.project }}
        SANDBOX: ${{ inputs.sandbox }}
      run: hookproof test-hooks --project "$PROJECT" --ci --sandbox "$SANDBOX"

    # The label allows only the commit that it was given on. That run leaves a note in the cache, for later
    # runs on the same commit.
    - name: Recall whether the label was given on this commit
      if: ${{ !cancelled() && contains(github.event.pull_request.labels.*.name, inputs.label) }}
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/hookproof-allowed
        key: hookproof-allowed-${{ inputs.label }}-${{ github.base_ref }}-${{ github.event.pull_request.head.sha }}

    - name: Compare with the base
      if: ${{ !cancelled() && steps.test.outcome != 'skipped' && inputs.diff != 'false' && (inputs.base || github.event_name != 'push') }}
      shell: bash
      env:
        PROJECT: ${{ inputs.project }}
        SANDBOX: ${{ inputs.sandbox }}
        LABEL: ${{ inputs.label }}
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        LABELLED: ${{ contains(github.event.pull_request.labels.*.name, inputs.label) }}
        JUST_LABELLED: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.label }}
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
