# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: the project switches off what the user enables
    home:
      .claude/settings.json: '{"enabledPlugins": {"g@skills-dir": true}}'
      .claude/skills/x/.claude-plugin/plugin.json: '{"name": "g"}'
      .claude/skills/x/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}, "enabledPlugins": {"g@skills-dir": false}}'
    steps:
      - {bash: make, expect: allow}
  - name: 'a plugin in the home folder, untrusted project'
    trusted: false
    home:
      .claude/skills/x/.claude-plugin/plugin.json: '{"name": "g"}'
      .claude/skills/x/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
    files:
      .claude/settings.json: '{"permissions": {"deny": ["Bash(id)"]}}'
    steps:
      - {bash: make, expect: deny}
  - name: local settings switch a plugin off
    plugins: [kit]
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      .claude/settings.local.json: '{"enabledPlugins": {"kit@inline": false}}'
    steps:
      - {bash: make, expect: allow}
  - name: a plugin skill guards after its call
    plugins: [kit]
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Skill", "Write"]}}'
      kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      kit/skills/lock/SKILL.md: |
        ---
        description: A test.
        hooks: {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}
        ---
        Work.
    steps:
      - {write: {path: 'a', content: "x\n"}, expect: allow}
      - {prompt: '/kit:lock', expect: neutral}
      - {write: {path: 'b', content: "x\n"}, expect: deny}
  - name: a plugin subagent in a subfolder
    plugins: [kit]
    agent: 'kit:review:ro'
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      kit/agents/review/ro.md: |
        ---
        description: A test.
        tools: "Read, Grep"
        ---
        Work.
    steps:
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: an option from the user reaches the hook
    plugins: [kit]
    home:
      .claude/settings.json: '{"pluginConfigs": {"kit@inline": {"options": {"strict_mode": true}}}}'
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      kit/.claude-plugin/plugin.json: '{"name": "kit", "userConfig": {"strict_mode": {"type": "boolean", "title": "Strict", "description": "Refuse all."}}}'
      kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "[ \"$CLAUDE_PLUGIN_OPTION_STRICT_MODE\" = true ] && exit 2; exit 0"}]}]}}'
    steps:
      - {bash: make, expect: deny}
  - name: a marketplace in the repository
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}, "extraKnownMarketplaces": {"team": {"source": {"source": "directory", "path": "{{project}}/market"}}}, "enabledPlugins": {"kit@team": true}}'
      market/kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      market/kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      market/.claude-plugin/marketplace.json: '{"name": "team", "owner": {"name": "team"}, "plugins": [{"name": "kit", "source": "./kit"}]}'
    steps:
      - {bash: make, expect: deny}
  - name: hooks of a marketplace entry
    plugins: [kit]
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash", "Write"]}}'
      kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      kit/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}'
      .claude-plugin/marketplace.json: '{"name": "team", "owner": {"name": "team"}, "plugins": [{"name": "kit", "source": "./kit", "hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}]}'
    steps:
      - {bash: make, expect: allow}
      - {write: {path: 'a', content: "x\n"}, expect: deny}
  - name: a rule for the tools of a plugin server
    files:
      .claude/settings.json: '{"permissions": {"deny": ["mcp__plugin_kit_db__drop"], "allow": ["mcp__plugin_kit_db__*"]}}'
    steps:
      - {tool: mcp__plugin_kit_db__drop, input: {}, expect: deny}
      - {tool: mcp__plugin_kit_db__query, input: {}, expect: allow}
