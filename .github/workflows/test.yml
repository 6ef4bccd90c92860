name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    strategy:
      fail-fast: false
      matrix:
        release: [12, 13]
    runs-on: ubuntu-latest
    # The tests need Debian's packages of Chromium, Firefox and perf.
    container: debian:${{ matrix.release }}
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev test

  build:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: ./dev run examples/search.perf.gz -o flame.svg
      - run: grep -q checksum flame.svg
      - run: ./dev install "$RUNNER_TEMP/prefix"
