# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: json-deny
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "deny", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-ask
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "ask", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: ask
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-allow-against-deny-flag
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-claude-deny-under-camel-event
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "REASON"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-two-objects
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{}
        {"permissionDecision": "deny", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-progress-then-pretty
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"type":"progress","message":"PROGRESS"}
        {
         "permissionDecision": "deny",
         "permissionDecisionReason": "REASON"
        }'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-deny-wrong-types
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "deny", "permissionDecisionReason": 5, "additionalContext": null, "modifiedArgs": null, "extra": 1}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-decision-block
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "block", "reason": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-updated-input-top-level
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"updatedInput": {"command": "touch other", "description": "Other"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    input:
      command: touch marker
      description: Run a command
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
