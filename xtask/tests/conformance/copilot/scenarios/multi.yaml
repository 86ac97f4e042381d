# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: multi-in-order
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}, {"type": "command", "bash": "{{project}}/hooks/b.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        sleep 1; echo a-end >> "{{project}}/.hooks-run"
        printf '%s\n' '{"additionalContext": "FIRST"}'
        exit 0
      executable: true
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"additionalContext": "SECOND"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - FIRST
    - SECOND
    files:
      '{{project}}/.hooks-run':
        regex: ^a\na-end\nb\n$
- name: multi-deny-then-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}, {"type": "command", "bash": "{{project}}/hooks/b.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "deny", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow", "permissionDecisionReason": "REASON"}'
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
- name: multi-ask-then-allow
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}, {"type": "command", "bash": "{{project}}/hooks/b.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "ask", "permissionDecisionReason": "REASON"}'
        exit 0
      executable: true
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow", "permissionDecisionReason": "REASON"}'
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
