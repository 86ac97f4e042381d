# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: Plan as the main agent
    files:
      .claude/settings.json: '{"agent": "Plan", "permissions": {"allow": ["Bash", "Edit"]}}'
    steps:
      - {edit: {path: a.txt, old: 'a', new: 'b'}, expect: deny}
      - {bash: make, expect: allow}
  - name: the local agent setting wins
    files:
      .claude/settings.json: '{"agent": "ro", "permissions": {"allow": ["Bash"]}}'
      .claude/settings.local.json: '{"agent": "dev"}'
      .claude/agents/ro.md: |
        ---
        description: A test.
        name: "ro"
        tools: "Read"
        ---
        Work.
      .claude/agents/dev.md: |
        ---
        description: A test.
        name: "dev"
        tools: "Bash"
        ---
        Work.
    steps:
      - {bash: make, expect: allow}
  - name: an unknown main agent is ignored
    files:
      .claude/settings.json: '{"agent": "gone", "permissions": {"allow": ["Bash"]}}'
    steps:
      - {bash: make, expect: allow}
  - name: the Stop hook of the main agent
    files:
      .claude/settings.json: '{"agent": "dev"}'
      .claude/agents/dev.md: |
        ---
        description: A test.
        name: "dev"
        hooks: {"Stop": [{"hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {event: Stop, expect: deny}
  - name: the main agent without an MCP server
    files:
      .claude/settings.json: '{"agent": "dev", "permissions": {"allow": ["mcp__db", "mcp__docs"]}}'
      .claude/agents/dev.md: |
        ---
        description: A test.
        name: "dev"
        disallowedTools: "mcp__db"
        ---
        Work.
    steps:
      - {tool: mcp__db__query, input: {}, expect: deny}
      - {tool: mcp__docs__find, input: {}, expect: allow}
  - name: the main agent names its subagents
    files:
      .claude/settings.json: '{"agent": "lead"}'
      .claude/agents/lead.md: |
        ---
        description: A test.
        name: "lead"
        tools: "Read, Agent(Explore, worker)"
        ---
        Work.
    steps:
      - {tool: Agent, input: {description: A task, prompt: Look, subagent_type: Plan, run_in_background: false}, expect: deny}
  - name: Explore has MCP tools and no NotebookEdit
    agent: Explore
    files:
      .claude/settings.json: '{"permissions": {"allow": ["mcp__docs", "NotebookEdit"]}}'
    steps:
      - {tool: mcp__docs__find, input: {}, expect: allow}
      - {tool: NotebookEdit, input: {notebook_path: a.ipynb, new_source: '1'}, expect: deny}
