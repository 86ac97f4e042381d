# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: async-cannot-block
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "async": true}]}]}}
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
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: async-context-arrives-later
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "async": true}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        sleep 1
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here", "additionalContext": "late note"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    - late note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
