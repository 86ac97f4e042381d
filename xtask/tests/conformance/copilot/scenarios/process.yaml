# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: process-environment
  tags:
  - needs-linux
  plugins:
  - plugin
  env:
    MY_OUTER: outer
    SHELL: /bin/sh
  files:
    tools/x: ''
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/claude; echo claude >> \"{{project}}/.hooks-run\""}]}]}, "env": {"MY_SETTING": "1"}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/native; echo native >> \"{{project}}/.hooks-run\""}, {"bash": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/native-cwd-env; echo native-cwd-env >> \"{{project}}/.hooks-run\"", "cwd": "tools", "env": {"A": "$HOME/a", "B": "${MY_OUTER}-${NOPE}-${CLAUDE_PROJECT_DIR}"}}]}}
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/plugin; echo plugin >> \"{{project}}/.hooks-run\""}]}]}}
    .captured/.keep: ''
  home:
    .copilot/hooks/a.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/user; echo user >> \"{{project}}/.hooks-run\""}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^user\nnative\nnative-cwd-env\nclaude\nplugin\n$
      '{{project}}/.captured/claude':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      - MY_OUTER=outer
      '{{project}}/.captured/native':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR={{project}}/.github/hooks
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      - MY_OUTER=outer
      '{{project}}/.captured/native-cwd-env':
      - flags=hBc
      - pwd={{project}}/tools
      - A=$HOME/a
      - B=${MY_OUTER}-${NOPE}-${CLAUDE_PROJECT_DIR}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR={{project}}/.github/hooks
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      - MY_OUTER=outer
      '{{project}}/.captured/plugin':
      - flags=hBc
      - pwd=/
      - CLAUDE_PLUGIN_DATA=/
      - CLAUDE_PLUGIN_ROOT=/
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR=/
      - COPILOT_PLUGIN_DATA=/
      - COPILOT_PLUGIN_ROOT=/
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      - MY_OUTER=outer
      - PLUGIN_ROOT=/
      '{{project}}/.captured/user':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR={{home}}/.copilot/hooks
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      - MY_OUTER=outer
- name: process-started-in-subfolder
  tags:
  - needs-linux
  cwd: src
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/claude; echo claude >> \"{{project}}/.hooks-run\""}, {"type": "command", "command": "{{project}}/hooks/payload.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/native; echo native >> \"{{project}}/.hooks-run\""}, {"bash": "{ echo \"shell=$0 $(readlink /proc/$$/exe)\"; echo \"flags=$-\"; echo \"pwd=$PWD\"; env | grep -E \"^(CLAUDE|COPILOT|PLUGIN|GIT_|MY_|A=|B=)\" | grep -v RESOLVED_DIST | sort; } > {{project}}/.captured/native-cwd-dot; echo native-cwd-dot >> \"{{project}}/.hooks-run\"", "cwd": "."}]}}
    hooks/payload.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/payload"
        echo payload >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^native\nnative-cwd-dot\nclaude\npayload\n$
      '{{project}}/.captured/claude':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      '{{project}}/.captured/native':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR={{project}}/.github/hooks
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      '{{project}}/.captured/native-cwd-dot':
      - flags=hBc
      - pwd={{project}}
      - CLAUDE_PROJECT_DIR={{project}}
      - COPILOT_CLI=1
      - COPILOT_CLI_BINARY_VERSION=1.0.102
      - COPILOT_HOOK_DIR={{project}}/.github/hooks
      - COPILOT_PROJECT_DIR={{project}}
      - GIT_CONFIG_COUNT=1
      - GIT_CONFIG_KEY_0=safe.bareRepository
      - GIT_CONFIG_VALUE_0=explicit
      '{{project}}/.captured/payload':
        regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*/src","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\}\}
- name: process-after-cd
  files:
    src/a.txt: ''
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/payload.sh"}]}]}}
    hooks/payload.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/payload"
        echo payload >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - bash: cd src
    expect: pass
  - bash: touch marker
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^payload\npayload\n$
        '{{project}}/.captured/payload':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\}\}
- name: process-claude-args
  files:
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo "$#:$*" > {{project}}/.captured/args
        exit 0
      executable: true
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh", "args": ["x", "y z"]}]}]}}
    .captured/.keep: ''
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
      '{{project}}/.captured/args':
      - '0:'
- name: process-claude-args-interpreter
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/hooks/a.sh"]}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: process-exec
  files:
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo "$#:$*" > {{project}}/.captured/args
        exit 0
      executable: true
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "exec": "hooks/a.sh", "args": ["$HOME", "${CLAUDE_PROJECT_DIR}", "y z"]}]}}
    .captured/.keep: ''
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
      '{{project}}/.captured/args':
      - 3:$HOME ${CLAUDE_PROJECT_DIR} y z
- name: process-not-executable
  files:
    hooks/a.sh: |
      #!/bin/sh
      cat >/dev/null
      echo a >> "{{project}}/.hooks-run"
      exit 0
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "hooks/a.sh"}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: process-bash-on-path
  env:
    PATH: '{{project}}/bin:/usr/bin:/bin'
  files:
    bin/bash:
      text: |
        #!/bin/sh
        echo "$1 $2" | cut -c1-24 >> {{project}}/.captured/bash-calls
        exec /bin/bash "$@"
      executable: true
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}]}}
    .captured/.keep: ''
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: process-not-executable-project-dir
  files:
    hooks/a.sh: |
      #!/bin/sh
      cat >/dev/null
      echo a >> "{{project}}/.hooks-run"
      exit 0
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/hooks/a.sh"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
