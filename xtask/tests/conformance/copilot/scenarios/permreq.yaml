# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: permreq-claude-allow
  files:
    .claude/settings.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-claude-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "REASON"}}}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: pass
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"behavior": "allow"}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-deny
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"behavior": "deny", "message": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-exit-2
  files:
    .claude/settings.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-exit-1
  files:
    .claude/settings.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 1
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: permreq-deny-after-hook-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/pre.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/pre.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo pre >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"behavior": "deny"}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: pass
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^pre\n$
- name: permreq-allow-against-deny-flag
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"behavior": "allow"}'
        exit 0
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
