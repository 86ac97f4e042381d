# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: load-trailing-comma
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]},}'
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-comment
  files:
    .codex/hooks.json: |-
      // guard
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-top-level-permissions
  files:
    .codex/hooks.json: |
      {"permissions": {"deny": []}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-top-level-schema
  files:
    .codex/hooks.json: |
      {"$schema": "./hooks.schema.json", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-top-level-description
  files:
    .codex/hooks.json: |
      {"description": "Guards.", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-duplicate-hooks-key
  files:
    .codex/hooks.json: '{"hooks": {}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}'
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-unknown-events
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}], "Notification": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh"}]}], "preToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-unknown-keys-in-group-and-handler
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "note": "x", "once": true, "shell": "zsh"}], "description": "x"}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-sibling-no-command
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "command"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-sibling-empty-command
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "command", "command": " "}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-sibling-http
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "http", "url": "http://127.0.0.1:9/hook"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-sibling-prompt-and-agent
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "prompt", "prompt": "Is it safe?"}, {"type": "agent", "prompt": "Is it safe?"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-sibling-timeout-string
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh", "timeout": "5"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-sibling-timeout-negative
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh", "timeout": -1}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-nulls
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": null, "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "timeout": null, "statusMessage": null}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: load-toml-syntax-error
  files:
    .codex/config.toml: |
      [[hooks
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    hooks: 0
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-toml-bad-handler
  files:
    .codex/config.toml: |
      [[hooks.PreToolUse]]
      matcher = "Bash"

      [[hooks.PreToolUse.hooks]]
      type = "command"
      command = "{{project}}/.codex/hooks/other.sh"
      timeout = "5"
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    hooks: 0
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: load-sibling-unknown-onfailure
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/other.sh", "onFailure": "deny"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/other.sh:
      text: |
        #!/bin/sh
        echo other >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
