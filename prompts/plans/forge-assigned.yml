# An issue is assigned to the bot. What lands becomes a pull request.
tasks:
  - id: resolve
    agent: hephaestus
    writes: [.] # Gives it a checkout, in which it survives a restart, even where there are no checks.
    prompt: |
      Resolve this issue. Where the project has tests, add one that fails without your change. If it is unclear what is wanted, ask with need_help.

      {event}
