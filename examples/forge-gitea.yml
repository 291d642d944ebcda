# For .gitea/workflows/. Runs the bot without a server: see docs/reference/forge.md.
# Put in your bot's login for sisyphus-bot, your people and your CI's account for alice, and your workflows for CI.
# Set the variable SISYPHUS_GIT_URL to this project's clone URL, and the secrets DEEPSEEK_API_KEY and BOT_TOKEN.
name: Sisyphus
on:
  issues: { types: [assigned] }
  issue_comment: { types: [created] }
  pull_request_target: { types: [review_requested] }
  pull_request_review: { types: [submitted] }
  workflow_run: { workflows: [CI], types: [completed] }

jobs:
  event:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install the plugin, with the dsh and pnpm that it pins
        env:
          SISYPHUS_GIT_URL: ${{ vars.SISYPHUS_GIT_URL }}
        run: |
          git clone "$SISYPHUS_GIT_URL" "$RUNNER_TEMP/sisyphus"
          cd "$RUNNER_TEMP/sisyphus"
          npm ci
          export PATH="$PATH:$PWD/node_modules/.bin"
          dsh plugin --profile headless add "git+file://$PWD"
          cat > ~/.dsh/profiles/headless/cordis.patch.yml <<EOF
          - id: sisyphus
            config:
              budget: { cost: 2 }
              forge:
                api: $GITHUB_SERVER_URL/api/v1
                user: sisyphus-bot
                allow: [alice]
                repositories: { "$GITHUB_REPOSITORY": "$GITHUB_WORKSPACE" }
          EOF
      - name: Handle the event
        env:
          DEEPSEEK_API_KEY: ${{ secrets.DEEPSEEK_API_KEY }}
          SISYPHUS_FORGE_TOKEN: ${{ secrets.BOT_TOKEN }}
        run: |
          export PATH="$PATH:$RUNNER_TEMP/sisyphus/node_modules/.bin"
          dsh --profile headless "/sisyphus event $GITHUB_EVENT_NAME '$GITHUB_EVENT_PATH'" || [ $? = 4 ]
