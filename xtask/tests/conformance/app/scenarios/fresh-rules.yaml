# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: a parameter on an MCP tool
    files:
      .claude/settings.json: '{"permissions": {"allow": ["mcp__db"], "deny": ["mcp__db__run(sql:DROP*)"], "ask": ["mcp__db__run(limit:0)"]}}'
    steps:
      - {tool: mcp__db__run, input: {sql: DROP TABLE t}, expect: deny}
      - {tool: mcp__db__run, input: {sql: drop table t}, expect: deny}
      - {tool: mcp__db__run, input: {sql: select 1, limit: 0}, expect: ask}
  - name: a parameter after a rewrite
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"], "deny": ["Bash(timeout:1)"]}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"updatedInput\": {\"command\": \"make\", \"timeout\": 1}}}'' "}]}]}}'
    steps:
      - {bash: make, expect: deny}
  - name: hooks run before a parameter rule on Read
    files:
      .claude/settings.json: '{"permissions": {"deny": ["Read(offset:2)"]}, "hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "true"}]}]}}'
      a.txt: |
        a
        b
        c
    steps:
      - {tool: Read, input: {file_path: a.txt, offset: 2}, expect: deny}
      - {tool: Read, input: {file_path: a.txt, offset: 1}, expect: neutral}
  - name: a parameter on Grep
    files:
      .claude/settings.json: '{"permissions": {"ask": ["Grep(glob:.env*)"]}}'
    steps:
      - {tool: Grep, input: {pattern: 'a', glob: .env.local}, expect: ask}
      - {tool: Grep, input: {pattern: 'a', glob: '*.rs'}, expect: neutral}
  - name: isolation as a parameter
    files:
      .claude/settings.json: '{"permissions": {"deny": ["Agent(isolation:worktree)"]}}'
    steps:
      - {tool: Agent, input: {description: A task, prompt: Look, isolation: worktree}, expect: deny}
  - name: a denied subagent
    files:
      .claude/settings.json: '{"permissions": {"deny": ["Agent(reviewer)"]}}'
      .claude/agents/reviewer.md: |
        ---
        description: A test.
        name: "reviewer"
        ---
        Work.
    steps:
      - {tool: Agent, input: {description: A task, prompt: Look, subagent_type: reviewer, run_in_background: false}, expect: deny}
  - name: subdomains and ports
    files:
      .claude/settings.json: '{"permissions": {"deny": ["WebFetch(domain:*.corp.test)"]}}'
    steps:
      - {tool: WebFetch, input: {url: 'http://Wiki.EU.corp.test:8443/a?b=c', prompt: Read}, expect: deny}
  - name: a domain behind a user name
    files:
      .claude/settings.json: '{"permissions": {"deny": ["WebFetch(domain:b.test)"]}}'
    steps:
      - {tool: WebFetch, input: {url: 'https://a.test:x@b.test./#frag', prompt: Read}, expect: deny}
  - name: Monitor under an Edit rule
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Monitor"], "deny": ["Edit(logs/**)"]}}'
    steps:
      - {tool: Monitor, input: {command: 'make > logs/a', description: Watch}, expect: deny}
      - {tool: Monitor, input: {command: tail -f app.log, description: Watch}, expect: allow}
  - name: Monitor and a hook for Bash
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Monitor"]}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "grep -q \"rm -rf\" && exit 2; exit 0"}]}]}}'
    steps:
      - {tool: Monitor, input: {command: rm -rf build, description: Watch}, expect: deny}
      - {tool: Monitor, input: {command: make watch, description: Watch}, expect: allow}
  - name: Monitor and a hook for both
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Monitor"]}, "hooks": {"PreToolUse": [{"matcher": "Bash|Monitor", "hooks": [{"type": "command", "command": "grep -q ''\"tool_name\":\"Monitor\"'' && exit 2; exit 0"}]}]}}'
    steps:
      - {tool: Monitor, input: {command: make watch, description: Watch}, expect: deny}
  - name: Monitor and an ask rule
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash(npm *)"], "ask": ["Bash(npm publish*)"]}}'
    steps:
      - {tool: Monitor, input: {command: npm publish, description: Watch}, expect: ask}
      - {tool: Monitor, input: {command: npm run dev, description: Watch}, expect: allow}
