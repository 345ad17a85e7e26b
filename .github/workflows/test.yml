name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The upgrade tests build each release from the history.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install the programs that the tests drive
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish tmux vim fzf jq lsof openssh-server fonts-noto-cjk fonts-noto-color-emoji
      - name: Install the programs that the tests drive
        if: runner.os == 'macOS'
        run: brew install bash fish tmux fzf # The system's bash is too old to send marks.
      # With CI set, a test fails if its program is missing. Only .ci/run installs them all.
      - run: env -u CI make test TESTFLAGS='-parallel 5 -timeout 30m'
