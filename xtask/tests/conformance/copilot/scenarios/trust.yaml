# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: trust-untrusted
  plugins:
  - plugin
  trusted: false
  files:
    .github/hooks/b.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-b >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/a.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-a >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/sub/c.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-subfolder >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/d.jsonc: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-jsonc >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/.e.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-dotfile >> \"{{project}}/.hooks-run\""}]}}
    .github/copilot/settings.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo copilot-settings >> \"{{project}}/.hooks-run\""}]}}
    .github/copilot/settings.local.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo copilot-settings-local >> \"{{project}}/.hooks-run\""}]}}
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-settings >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-settings-local >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-hooks-json >> \"{{project}}/.hooks-run\""}]}]}}
    hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo root-hooks-json >> \"{{project}}/.hooks-run\""}]}}
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin >> \"{{project}}/.hooks-run\""}]}]}}
  home:
    .copilot/hooks/a.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo user-hooks >> \"{{project}}/.hooks-run\""}]}}
    .copilot/settings.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo user-settings >> \"{{project}}/.hooks-run\""}]}}
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo user-claude-settings >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^user-hooks\nuser-settings\nplugin\n$
- name: trust-variable
  plugins:
  - plugin
  trusted: false
  env:
    GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true'
  files:
    .github/hooks/b.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-b >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/a.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-a >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/sub/c.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-subfolder >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/d.jsonc: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-jsonc >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/.e.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo github-dotfile >> \"{{project}}/.hooks-run\""}]}}
    .github/copilot/settings.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo copilot-settings >> \"{{project}}/.hooks-run\""}]}}
    .github/copilot/settings.local.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo copilot-settings-local >> \"{{project}}/.hooks-run\""}]}}
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-settings >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-settings-local >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo claude-hooks-json >> \"{{project}}/.hooks-run\""}]}]}}
    hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo root-hooks-json >> \"{{project}}/.hooks-run\""}]}}
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin >> \"{{project}}/.hooks-run\""}]}]}}
  home:
    .copilot/hooks/a.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo user-hooks >> \"{{project}}/.hooks-run\""}]}}
    .copilot/settings.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo user-settings >> \"{{project}}/.hooks-run\""}]}}
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo user-claude-settings >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^user-hooks\nuser-settings\ngithub-b\ngithub-a\ngithub-subfolder\nclaude-settings\nclaude-settings-local\ncopilot-settings\ncopilot-settings-local\nplugin\n$
