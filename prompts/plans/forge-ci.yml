# CI fails on the bot's pull request. What lands is pushed to its branch.
tasks:
  - id: fix
    agent: hephaestus
    writes: [.]
    prompt: |
      Fix the cause of this failure in CI. Your folder holds the pull request's branch. Do not weaken or skip a test. If the code is not the cause, change nothing and say why.

      {event}
