# A tag makes a draft release with the packages of each platform. Nothing goes to a registry.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/package dist
        env:
          HOOKPROOF_SOURCE: ${{ github.server_url }}/${{ github.repository }}#${{ github.sha }}
      - name: Check that the tag names this version
        run: ls dist/"hookproof-$GITHUB_REF_NAME"-*.tar.gz
      - run: .ci/test-packages dist
      - name: Keep one copy of the npm launcher, which is the same everywhere
        if: matrix.os != 'ubuntu-24.04'
        run: rm "dist/hookproof-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist/hookproof-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- hookproof-* >SHA256SUMS
          archive=hookproof-$GITHUB_REF_NAME-x86_64-unknown-linux-gnu.tar.gz
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/$archive
          sum=$(sha256sum "$archive")
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes \
            --notes "To use this build in your CI: \`hookproof init --github --from '$url#sha256=${sum%% *}'\`" \
            hookproof-* SHA256SUMS
