# Changes are requested on the bot's pull request. What lands is pushed to its branch.
tasks:
  - id: revise
    agent: hephaestus
    writes: [.]
    prompt: |
      Make the changes that this review requests. Your folder holds the pull request's branch. Report on each point, with the reason for any that you leave.

      {event}
