# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: timeout-drops-output
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "timeout": 2}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here"}}'
        sleep 6
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: timeout-kills-children
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "timeout": 2}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        (sleep 3; echo child >> {{project}}/.hooks-run) &
        sleep 6
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: timeout-zero
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "timeout": 0}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        sleep 3
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
