# The bot is mentioned. The report becomes a comment.
tasks:
  - id: answer
    agent: explore
    prompt: |
      Answer the request in this thread from the code. Your report is posted there.

      {event}
