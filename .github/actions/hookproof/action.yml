name: hookproof
description: Tests Claude Code hooks, and fails a pull request that weakens them. Check out with fetch-depth 0 first.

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
    description: The revision to compare with. By default, the base of the pull request or merge group.
    default: ''
  label:
    description: The pull-request label that allows a weaker guard.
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
      uses: actions/cache/restore@v4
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
      uses: actions/cache/save@v4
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

    - name: Compare with the base
      if: ${{ !cancelled() && steps.test.outcome != 'skipped' && inputs.diff != 'false' }}
      shell: bash
      env:
        PROJECT: ${{ inputs.project }}
        SANDBOX: ${{ inputs.sandbox }}
        BASE: ${{ inputs.base || github.event.merge_group.base_sha || (github.base_ref && format('origin/{0}', github.base_ref)) }}
        # A merge queue has no labels, and each pull request in it has passed this check already.
        ALLOW: ${{ (github.event_name == 'merge_group' || contains(github.event.pull_request.labels.*.name, inputs.label)) && '--allow-weaker' || '' }}
      run: |
        if [[ -z $BASE ]]; then
          echo "::error::This event has no base to compare with. Set the input base, or set diff to false"
          exit 1
        fi
        hookproof diff "$BASE" --project "$PROJECT" --ci --sandbox "$SANDBOX" ${ALLOW:+"$ALLOW"}
