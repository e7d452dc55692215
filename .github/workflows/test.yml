name: Test
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
    inputs:
      version:
        type: string
        required: true

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The promises are tested against the released commits.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # What is published is built from the source alone.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/release "$VERSION"
        env:
          VERSION: ${{ inputs.version || '0.0.0' }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
          retention-days: 7

  platform:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-java@v5
        with:
          distribution: microsoft # It has builds for all six.
          java-version: 21
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - name: Fetch what the example needs, since the tests run offline
        run: mvn --batch-mode --quiet --file examples/shop/pom.xml test -Dtest=ItemTest
      - name: Use the release
        run: go test -count=1 -timeout 20m ./e2e/release
        env:
          AGENTFL_TEST_RELEASE: ${{ github.workspace }}/dist
          CGO_ENABLED: 0
      - name: Test the code that differs between systems
        if: runner.os != 'Linux' && !cancelled()
        run: go test -count=1 ./internal/cache ./localizer/internal/build ./localizer/internal/watch
        env:
          CGO_ENABLED: 0
