# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: plugin-default-hooks-file
  plugins:
  - market/guards
  files:
    market/guards/.codex-plugin/plugin.json: |
      {"name": "guards", "version": "1.0.0"}
    market/guards/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\""}]}]}}
    market/guards/guard.sh:
      text: |
        #!/bin/sh
        echo plugin >> {{project}}/.hooks-run
        env | grep -E '^(CLAUDE|PLUGIN)' | sort >> {{project}}/.hooks-notes
        echo 'not here' >&2
        exit 2
      executable: true
  home:
    market/.agents/plugins/marketplace.json: |
      {"name": "local", "plugins": [{"name": "guards", "source": {"source": "local", "path": "./guards"}}]}
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^plugin\n$
      '{{project}}/.hooks-notes':
      - CLAUDE_PLUGIN_DATA=/
      - CLAUDE_PLUGIN_ROOT=/
      - PLUGIN_DATA=/
      - PLUGIN_ROOT=/
- name: plugin-claude-layout
  plugins:
  - market/guards
  files:
    market/guards/.claude-plugin/plugin.json: |
      {"name": "guards", "version": "1.0.0"}
    market/guards/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\""}]}]}}
    market/guards/guard.sh:
      text: |
        #!/bin/sh
        echo plugin >> {{project}}/.hooks-run
        env | grep -E '^(CLAUDE|PLUGIN)' | sort >> {{project}}/.hooks-notes
        echo 'not here' >&2
        exit 2
      executable: true
  home:
    market/.claude-plugin/marketplace.json: |
      {"name": "local", "plugins": [{"name": "guards", "source": "./guards"}]}
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^plugin\n$
      '{{project}}/.hooks-notes':
      - CLAUDE_PLUGIN_DATA=/
      - CLAUDE_PLUGIN_ROOT=/
      - PLUGIN_DATA=/
      - PLUGIN_ROOT=/
- name: plugin-manifest-path
  plugins:
  - market/guards
  files:
    market/guards/.codex-plugin/plugin.json: |
      {"name": "guards", "version": "1.0.0", "hooks": "./custom.json"}
    market/guards/custom.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\""}]}]}}
    market/guards/guard.sh:
      text: |
        #!/bin/sh
        echo plugin >> {{project}}/.hooks-run
        env | grep -E '^(CLAUDE|PLUGIN)' | sort >> {{project}}/.hooks-notes
        echo 'not here' >&2
        exit 2
      executable: true
  home:
    market/.agents/plugins/marketplace.json: |
      {"name": "local", "plugins": [{"name": "guards", "source": {"source": "local", "path": "./guards"}}]}
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^plugin\n$
      '{{project}}/.hooks-notes':
      - CLAUDE_PLUGIN_DATA=/
      - CLAUDE_PLUGIN_ROOT=/
      - PLUGIN_DATA=/
      - PLUGIN_ROOT=/
- name: plugin-not-reviewed
  plugins:
  - market/guards
  hooks_trusted: false
  files:
    market/guards/.codex-plugin/plugin.json: |
      {"name": "guards", "version": "1.0.0"}
    market/guards/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\""}]}]}}
    market/guards/guard.sh:
      text: |
        #!/bin/sh
        echo plugin >> {{project}}/.hooks-run
        env | grep -E '^(CLAUDE|PLUGIN)' | sort >> {{project}}/.hooks-notes
        echo 'not here' >&2
        exit 2
      executable: true
  home:
    market/.agents/plugins/marketplace.json: |
      {"name": "local", "plugins": [{"name": "guards", "source": {"source": "local", "path": "./guards"}}]}
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
