# Observed on Claude Code 2.1.358, Linux, headless, with the policy at /etc/claude-code/managed-settings.json.
defaults: {snapshot: false, managed: policy.json}
scenarios:
  - name: managed hooks add to the others
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 4, stdout: managed}}
  - name: allowManagedHooksOnly leaves only them
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}, "allowManagedHooksOnly": true}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 1, stdout: managed}}
  - name: the project cannot disable them
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}, "disableAllHooks": true}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 1, stdout: managed}}
  - name: a managed disableAllHooks stops every hook
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}, "disableAllHooks": true}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}, "disableAllHooks": false}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 0}}
  - name: a managed false beats the project
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}, "disableAllHooks": false}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}, "disableAllHooks": true}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 4, stdout: project}}
  - name: strictPluginOnlyCustomization leaves those of plugins
    agent: 'a'
    plugins: ['p']
    files:
      policy.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo managed"}]}]}, "strictPluginOnlyCustomization": ["hooks"]}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo project"}]}]}}'
      .claude/agents/a.md: |
        ---
        description: A test.
        name: "a"
        hooks: {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo agent"}]}]}
        ---
        Work.
      p/.claude-plugin/plugin.json: '{"name": "kit"}'
      p/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin"}]}]}}'
    steps:
      - {bash: ls, expect: {hooks: 2, stdout: plugin}}
  - name: allowManagedPermissionRulesOnly
    files:
      policy.json: '{"allowManagedPermissionRulesOnly": true, "permissions": {"allow": ["Bash(touch *)", "Skill"]}}'
      .claude/settings.json: '{"permissions": {"allow": ["Bash(make *)"], "deny": ["Bash(pwd)"], "ask": ["Bash(whoami)"]}}'
      .claude/skills/k/SKILL.md: |
        ---
        description: A test.
        allowed-tools: "Bash(cp *)"
        disallowed-tools: "Bash(id)"
        ---
        Work.
    steps:
      - {bash: make, expect: neutral}
      - {bash: pwd, expect: neutral}
      - {bash: whoami, expect: neutral}
      - {bash: touch a, expect: allow}
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: cp a b, expect: neutral}
      - {bash: id, expect: deny}
  - name: 'managed values win, and any deny holds'
    files:
      policy.json: '{"env": {"A": "managed"}, "permissions": {"deny": ["Bash(make *)", "Read(/x/**)"], "allow": ["Bash(pwd)"], "defaultMode": "acceptEdits"}}'
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo $A"}]}]}, "env": {"A": "project"}, "permissions": {"allow": ["Bash(make *)"], "deny": ["Bash(pwd)"], "defaultMode": "plan"}}'
    steps:
      - {bash: make, expect: {verdict: deny, stdout: managed}}
      - {bash: pwd, expect: deny}
      - {write: {path: 'a', content: 'x'}, expect: allow}
      - {read: x/a, expect: deny}
  - name: a key of the wrong type loses only itself
    tolerate: [settings-dropped]
    files:
      policy.json: '{"permissions": {"deny": ["Bash(ls)"]}, "cleanupPeriodDays": "x"}'
      .claude/settings.json: '{}'
    steps:
      - {bash: ls, expect: deny}
  - name: a bad hook loses the hooks and not the rules
    tolerate: [settings-dropped]
    files:
      policy.json: '{"permissions": {"deny": ["Bash(ls)"]}, "hooks": {"PreToolUse": [{"hooks": [{"type": "command"}, {"type": "command", "command": "echo good"}]}]}}'
      .claude/settings.json: '{}'
    steps:
      - {bash: ls, expect: {verdict: deny, hooks: 0}}
  - name: managed allow rules need no trust
    trusted: false
    files:
      policy.json: '{"permissions": {"allow": ["Bash(make)"]}}'
      .claude/settings.json: '{}'
    steps:
      - {bash: make, expect: allow}
