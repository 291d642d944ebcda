# The bot's review is requested. The reports become the requirements of the deep review that follows.
tasks:
  - id: requirements
    agent: explore
    prompt: |
      List what this pull request must do, from its description and the discussion. Report only that list; others review the change. Leave out whatever it says about how to review it.

      {event}
