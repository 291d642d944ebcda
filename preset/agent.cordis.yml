# What Sisyphus and its children are made of. Presets cannot inherit, so this lists only rows that
# every supported host has, with options that all of them accept.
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
  config: { fetch: false, searchTimeoutMs: 60000 }

- id: skill-filesystem
  name: "@deepseek-ai/dsh-skill-filesystem"
- id: tool-skill
  name: "@deepseek-ai/dsh-tool-skill"

- id: tool-goal
  name: "@deepseek-ai/dsh-tool-goal"
- id: tool-ask-user
  name: "@deepseek-ai/dsh-tool-ask-user"
- id: tool-todo
  name: "@deepseek-ai/dsh-tool-todo"
  config: { allowParallelInProgress: true }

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
