# For .github/workflows/. Says of each pull request which tests need it, and which of its lines no test pins.
# Set the variable SISYPHUS_GIT_URL to this project's git address, such as git+https://HOST/OWNER/dsh-sisyphus.
name: Prove
on: pull_request
permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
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
        env:
          SISYPHUS_GIT_URL: ${{ vars.SISYPHUS_GIT_URL }}
        run: |
          sudo apt-get install -y bubblewrap
          sudo sysctl -e kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global --install-links "$SISYPHUS_GIT_URL"
      - name: Prove
        run: sisyphus prove --base "origin/$GITHUB_BASE_REF"
