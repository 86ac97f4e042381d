# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: multi-two-denies
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/a.sh"}, {"type": "command", "command": "{{project}}/.codex/hooks/b.sh"}]}]}}
    .codex/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> {{project}}/.hooks-run
        sleep 1
        echo first >&2
        exit 2
      executable: true
    .codex/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> {{project}}/.hooks-run
        echo second >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: multi-failure-and-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/a.sh"}, {"type": "command", "command": "{{project}}/.codex/hooks/b.sh"}]}]}}
    .codex/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> {{project}}/.hooks-run
        exit 1
      executable: true
    .codex/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: multi-duplicates-all-run
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}, {"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
  home:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\nguard\nguard\nguard\n$
