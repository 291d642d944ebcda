# For .github/workflows/. Spreads the saved plan `port` over four machines, and gathers what passes together.
# Set the variable SISYPHUS_GIT_URL to this project's git address, and the secret with your agent's key.
name: Port
on: workflow_dispatch
permissions:
  contents: read
env:
  SISYPHUS_GIT_URL: ${{ vars.SISYPHUS_GIT_URL }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install the project's dependencies, which checkouts copy
        run: npm ci
      - name: Install sisyphus and its sandbox
        run: |
          sudo apt-get install -y bubblewrap
          sudo sysctl -e kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global --install-links "$SISYPHUS_GIT_URL"
      - name: Install the agent
        run: npm install --global @agentclientprotocol/claude-agent-acp
      - name: Run this share
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: >
          sisyphus run port --runner claude --shard "$SHARD/4" --branch "shard-$SHARD"
          --report "$RUNNER_TEMP/out/report-$SHARD.json"
      - name: Keep what landed, even if a task failed
        if: ${{ !cancelled() }}
        run: |
          if git show-ref --quiet --verify "refs/heads/shard-$SHARD"; then
            git bundle create "$RUNNER_TEMP/out/shard-$SHARD.bundle" "HEAD..shard-$SHARD"
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/out

  gather:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      RESULT: port-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install the project's dependencies, which checkouts copy
        run: npm ci
      - name: Install sisyphus and its sandbox
        run: |
          sudo apt-get install -y bubblewrap
          sudo sysctl -e kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global --install-links "$SISYPHUS_GIT_URL"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/out
      - name: Land the shards, without any that conflicts or breaks a test
        run: |
          names=()
          for bundle in "$RUNNER_TEMP"/out/*.bundle; do
            name=$(basename "$bundle" .bundle)
            git fetch "$bundle" "$name:$name"
            names+=("$name")
          done
          sisyphus land "${names[@]}" --branch "$RESULT"
      - name: Push what has landed
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: git -c credential.helper='!gh auth git-credential' push origin "$RESULT"
