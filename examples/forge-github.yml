# For .github/workflows/. Runs the bot without a server: see docs/reference/forge.md.
# Put in your bot's login for sisyphus-bot, your people and your CI's account for alice, and your workflows for CI.
# Set the variable SISYPHUS_GIT_URL to this project's clone URL, and the secrets DEEPSEEK_API_KEY and BOT_TOKEN.
name: Sisyphus
on:
  issues: { types: [assigned] }
  issue_comment: { types: [created] }
  pull_request: { types: [review_requested] }
  pull_request_review: { types: [submitted] }
  pull_request_review_comment: { types: [created] }
  workflow_run: { workflows: [CI], types: [completed] }
  check_run: { types: [completed] }
  status:
permissions: {}

jobs:
  event:
    # A fork's pull request gets no secrets. Of the rest, only what may be meant for the bot takes a runner.
    if: >-
      (!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository) && (
        contains(fromJSON('["failure", "timed_out", "error"]'),
          github.event.workflow_run.conclusion || github.event.check_run.conclusion || github.event.state) ||
        contains(fromJSON('["alice"]'), github.actor) && (
          github.event.assignee.login == 'sisyphus-bot' ||
          github.event.requested_reviewer.login == 'sisyphus-bot' ||
          github.event.review.state == 'changes_requested' ||
          contains(github.event.comment.body || github.event.review.body, '@sisyphus-bot') ||
          startsWith(github.event.comment.body, '[CI]')))
    # On the job, so that an event which is skipped displaces no waiting run.
    concurrency: >-
      sisyphus-${{ github.event.issue.number || github.event.pull_request.number ||
      github.event.workflow_run.head_sha || github.event.check_run.head_sha || github.event.sha }}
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
                api: $GITHUB_API_URL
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
