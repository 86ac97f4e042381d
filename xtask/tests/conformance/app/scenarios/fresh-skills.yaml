# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: a typed command with arguments
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      .claude/commands/ship.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2", "if": "Bash(git push*)"}]}]}
        ---
        Work.
    steps:
      - {bash: git push, expect: allow}
      - {prompt: '/ship now please', expect: neutral}
      - {bash: git push, expect: deny}
      - {bash: git status, expect: allow}
  - name: the next prompt ends allowed-tools but not hooks
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill"]}}'
      .claude/skills/fmt/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(cargo fmt:*)"
        hooks: {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: fmt}, expect: allow}
      - {bash: cargo fmt, expect: allow}
      - {prompt: Thanks, expect: neutral}
      - {bash: cargo fmt, expect: neutral}
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: a skill is called by its name
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/folder/SKILL.md: |
        ---
        description: A test.
        name: "guarded"
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: '/guarded'}, expect: allow}
      - {bash: make, expect: deny}
  - name: a skill in the home folder
    home:
      .claude/skills/mine/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}
        ---
        Work.
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
    steps:
      - {tool: Skill, input: {skill: mine}, expect: allow}
      - {bash: make, expect: ask}
  - name: a second call arms once again
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'", "once": true}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: make, expect: ask}
      - {bash: make, expect: allow}
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: make, expect: ask}
  - name: once is not spent by a call that if skips
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'", "once": true, "if": "Bash(make*)"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: ls, expect: allow}
      - {bash: make, expect: ask}
      - {bash: make, expect: allow}
  - name: a Stop hook in a skill
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"Stop": [{"hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {event: Stop, expect: deny}
  - name: a PostToolUse hook in a skill
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Write"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PostToolUse": [{"matcher": "Write|Edit", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {event: PostToolUse, write: {path: a.txt, content: "x\n"}, expect: feedback}
  - name: two skills add up
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill"]}}'
      .claude/skills/a/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(make) Bash(npm *)"
        ---
        Work.
      .claude/skills/b/SKILL.md: |
        ---
        description: A test.
        disallowedTools: ["Bash(npm publish)"]
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'a'}, expect: allow}
      - {tool: Skill, input: {skill: 'b'}, expect: allow}
      - {bash: make, expect: allow}
      - {bash: npm test, expect: allow}
      - {bash: npm publish, expect: deny}
  - name: a hook refuses the Skill call
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}, "hooks": {"PreToolUse": [{"matcher": "Skill", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: deny}
      - {bash: make, expect: allow}
  - name: hooks run before disallowed-tools
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Write"]}, "hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "true"}]}]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        disallowed-tools: "Write"
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: a skill that only the user may start
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        disable-model-invocation: true
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: deny}
      - {bash: make, expect: allow}
      - {prompt: '/k', expect: neutral}
      - {bash: make, expect: deny}
  - name: disableAllHooks leaves the tool lists
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill"]}, "disableAllHooks": true}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(make)"
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: make, expect: allow}
  - name: an ask rule beats allowed-tools
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill"], "ask": ["Bash(git push*)"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(git *)"
        ---
        Work.
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: git push, expect: ask}
      - {bash: git fetch, expect: allow}
  - name: the world key switches a skill on
    skill: 'k'
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {bash: make, expect: deny}
  - name: a skill in an untrusted folder
    trusted: false
    files:
      .claude/settings.json: '{"permissions": {"deny": ["Bash(id)"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(make)"
        hooks: {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {prompt: '/k', expect: neutral}
      - {bash: make, expect: allow}
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: an expansion hook refuses one command
    files:
      .claude/settings.json: '{"hooks": {"UserPromptExpansion": [{"matcher": "deploy", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      .claude/commands/deploy.md: |
        ---
        description: A test.
        ---
        Work.
      .claude/commands/status-page.md: |
        ---
        description: A test.
        ---
        Work.
    steps:
      - {prompt: '/deploy prod', expect: deny}
      - {prompt: '/status-page', expect: neutral}
  - name: an exec-form hook in a skill
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Bash"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/no.sh"]}]}]}
        ---
        Work.
      .claude/skills/k/no.sh: 'echo refused >&2; exit 2'
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: make, expect: deny}
