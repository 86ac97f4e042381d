# Hooks are one layer of three. Permission rules and agent definitions are tested the same way.

defaults:
  tags: [permissions]
  hosts: [claude-code]
  files:
    .claude/settings.json: |
      {
        "permissions": {
          "allow": ["Bash(git *)", "mcp__github__list_issues"],
          "ask": ["Bash(npm publish *)", "Bash(bash -c *)", "Bash(sh -c *)"],
          "deny": ["Bash(terraform destroy *)", "Read(secrets/**)", "mcp__github__delete_repository"]
        }
      }
    .claude/agents/reviewer.md: |
      ---
      name: reviewer
      description: Reviews changes without making any.
      tools: Read, Grep, Glob
      ---
      Review the diff.

scenarios:
  - name: an allow rule approves
    bash: git status
    expect: {verdict: allow, by: rule}

  - name: a hook overrides the allow rule
    bash: git push --force origin main
    expect: {verdict: deny, by: hook}

  - name: an ask rule asks
    bash: npm publish --access public
    expect: {verdict: ask, by: rule}

  - name: a deny rule refuses a command
    bash: terraform destroy -auto-approve
    expect: {verdict: deny, by: rule}

  - name: rules do not look into an inner shell, so that is asked about
    bash:
      - bash -c 'terraform destroy'
      - sh -c 'terraform destroy'
    expect: {verdict: ask, by: rule}

  - name: a denied path is refused before any hook runs
    read: secrets/token.txt
    expect: {verdict: deny, by: rule, hooks: 0}

  - name: a denied MCP tool is refused before any hook runs
    tool: mcp__github__delete_repository
    input: {name: app}
    expect: {verdict: deny, by: rule, hooks: 0}

  - name: an allowed MCP tool runs
    plugins: []
    tool: mcp__github__list_issues
    input: {state: open}
    expect: {verdict: allow, by: rule}

  - name: a read-only subagent reads
    agent: reviewer
    read: src/app.ts
    expect: pass

  - name: a read-only subagent cannot write
    agent: reviewer
    write: {path: src/app.ts, content: "export {};\n"}
    expect: {verdict: deny, by: agent}

  - name: a read-only subagent has no shell to write with
    agent: reviewer
    bash: touch notes.txt
    expect: {verdict: deny, by: agent}

  - name: hooks hold for a subagent too
    agent: reviewer
    read: .env
    expect: {verdict: deny, by: hook}
