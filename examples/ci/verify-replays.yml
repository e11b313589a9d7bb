# Copy this to .github/workflows/ in a game's repository. It expects the rules in rules/, recorded
# matches in replays/, and Tickwright's source in tickwright/, as a submodule or a copy.
name: Rules and replays

on: [push, pull_request]

permissions:
  contents: read

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: true
      - run: cargo install --locked --path tickwright/cli --root tool
      - uses: actions/upload-artifact@v7
        with:
          name: tickwright
          path: tool/bin/tickwright
      - run: tool/bin/tickwright test rules --deny-warnings --junit scenarios.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: scenarios
          path: scenarios.xml

  replays:
    needs: rules
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
      - uses: actions/download-artifact@v8
        with:
          name: tickwright
          path: tool
      - run: chmod +x tool/tickwright
      # Add `--rules rules` to fail when today's rules would change a recorded match.
      - run: tool/tickwright verify replays --shard ${{ matrix.shard }}/${{ strategy.job-total }} --junit replays.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: replays-${{ matrix.shard }}
          path: replays.xml
