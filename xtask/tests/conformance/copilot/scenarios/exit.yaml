# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: exit-0-text
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'plain text'
        echo STDERR >&2
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-1-silent
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-1-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow"}'
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-1-deny
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "deny", "permissionDecisionReason": "REASON"}'
        echo STDERR >&2
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: REASON
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-signal
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "echo a >> \"{{project}}/.hooks-run\"; kill -KILL $$"}]}}
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
