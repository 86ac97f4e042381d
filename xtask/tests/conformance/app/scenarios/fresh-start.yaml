# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: a skill of the root
    start: apps/web
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: make, expect: deny}
  - name: a subagent of the root
    start: apps/web
    agent: ro
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Write"]}}'
      .claude/agents/ro.md: |
        ---
        description: A test.
        name: "ro"
        tools: "Read"
        ---
        Work.
    steps:
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: settings in between are not loaded
    start: apps/web
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      apps/.claude/settings.json: '{"permissions": {"deny": ["Bash(make)"]}}'
    steps:
      - {bash: make, expect: allow}
  - name: a root plugin in the skills folder is not loaded
    start: apps/web
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      .claude/skills/g/.claude-plugin/plugin.json: '{"name": "g"}'
      .claude/skills/g/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
    steps:
      - {bash: make, expect: allow}
  - name: a narrow allow rule stops at the start folder
    start: apps/web
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Bash(touch *)"]}}'
    steps:
      - {bash: touch a, expect: allow}
      - {bash: touch ../a, expect: neutral}
  - name: additional directories are relative to the start folder
    start: apps/web
    mode: acceptEdits
    files:
      apps/web/.claude/settings.json: '{"permissions": {"allow": ["Read"], "additionalDirectories": ["../lib"]}}'
      apps/lib/b: 'b'
    steps:
      - {write: {path: ../lib/a, content: "x\n"}, expect: allow}
      - {write: {path: ../other/a, content: "x\n"}, expect: neutral}
  - name: a move below the start folder
    start: apps/web
    cwd: apps/web/src
    files:
      apps/web/.claude/settings.json: '{"permissions": {"deny": ["Edit(/src/**)"]}}'
      apps/web/src/b: 'b'
    steps:
      - {write: {path: 'a', content: "x\n"}, expect: deny}
