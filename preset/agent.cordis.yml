# What Sisyphus and its children are made of where the host cannot show its `standard` preset.
# Everywhere else the list is derived from that one, in lib/adapters/dsh/setup/presets.ts.
- id: agent-instructions
  name: "@deepseek-ai/dsh-agent-instructions"
  config: { maxBytes: 65536 }

- id: tool-bash
  name: "@deepseek-ai/dsh-tool-bash"
  disabled: !!js process.platform === 'win32'
- id: tool-pwsh
  name: "@deepseek-ai/dsh-tool-pwsh"
  disabled: !!js process.platform !== 'win32'
- id: tool-jobs
  name: "@deepseek-ai/dsh-tool-jobs"

- id: tool-fs
  name: "@deepseek-ai/dsh-tool-fs"
- id: tool-fs-search
  name: "@deepseek-ai/dsh-tool-fs-search"
  config: { sampleOverCapGlobResults: false }
- id: tool-web
  name: "@deepseek-ai/dsh-tool-web"
  config: { fetch: true, searchTimeoutMs: 60000 }

- id: skill-filesystem
  name: "@deepseek-ai/dsh-skill-filesystem"
- id: tool-skill
  name: "@deepseek-ai/dsh-tool-skill"

- id: command-goal
  name: "@deepseek-ai/dsh-command-goal"
- id: tool-goal
  name: "@deepseek-ai/dsh-tool-goal"
- id: tool-ask-user
  name: "@deepseek-ai/dsh-tool-ask-user"
- id: tool-todo
  name: "@deepseek-ai/dsh-tool-todo"
  config: { allowParallelInProgress: true }

- id: present
  name: "@deepseek-ai/dsh-tool-present"

- id: planning
  name: cordis:group
  group: true
  isolate: { planMode: true }
  config:
    - id: plan-mode
      name: "@deepseek-ai/dsh-plan-mode"
      config:
        section: >-
          The user has switched on plan mode, and wants a plan before anything changes. Read, search
          and delegate to read-only roles, but edit no file and run no command that changes anything,
          even if asked to. Once the plan leaves no decision open, hand it in whole with
          exit_plan_mode, as the only call of that step. Begin the work only after it is approved.

- id: compaction
  name: cordis:group
  group: true
  isolate: { compaction: true, toolResultPruner: true }
  config:
    - id: compaction-basic
      name: "@deepseek-ai/dsh-compaction-basic"
    - id: command-compact
      name: "@deepseek-ai/dsh-command-compact"
    - id: tool-result-pruner
      name: "@deepseek-ai/dsh-compaction-tool-result-pruner"

- id: sisyphus-broker
  name: dsh-sisyphus/broker
