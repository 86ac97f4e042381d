# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: claude-exit-1
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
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
    verdict: deny
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-ask
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "REASON"}}'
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
- name: claude-allow
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-decision-block
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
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
- name: claude-decision-approve
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "approve"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-continue-false
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"continue": false, "stopReason": "REASON"}'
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
- name: claude-updated-input
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "touch other", "description": "Other"}}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    input:
      command: touch other
      description: Other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-context
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": "CONTEXT"}, "systemMessage": "SYSTEM"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - CONTEXT
    - not: SYSTEM
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-if
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/hit.sh", "if": "Bash(touch *)"}, {"type": "command", "command": "{{project}}/hooks/miss.sh", "if": "Bash(git push *)"}]}]}}
    hooks/hit.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo hit >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/miss.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo miss >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^hit\nmiss\n$
- name: claude-permissions-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}, "permissions": {"deny": ["Bash(touch *)", "Bash(touch:*)", "Bash"]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-permissions-allow
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}, "permissions": {"allow": ["Bash"]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-async
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh", "async": true}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-permissions-deny-read
  files:
    .env: |
      A=1
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}]}, "permissions": {"deny": ["Read(.env)", "Read(./.env)"], "ask": ["Read"]}}
  read: .env
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-updated-input-file-path
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"file_path": "{{project}}/other.txt", "content": "x"}}}'
        exit 0
      executable: true
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-updated-input-command-only
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": "touch other"}}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-defer
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "defer"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-deny-no-event-name
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"permissionDecision": "deny"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-exit-2-with-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "REASON"}}'
        echo STDERR >&2
        exit 2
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
- name: claude-top-allow-inner-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"permissionDecision": "allow", "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "REASON"}}'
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
- name: claude-native-modified-args
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"modifiedArgs": {"command": "touch other", "description": "Other"}, "additionalContext": "CONTEXT"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - CONTEXT
    input:
      command: touch other
      description: Other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: claude-deny-wrong-event-name
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "permissionDecision": "deny", "permissionDecisionReason": "REASON"}}'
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
- name: claude-exit-2-chain
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}, {"type": "command", "command": "{{project}}/hooks/b.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "echo PermissionRequest >> \"{{project}}/.hooks-run\""}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "echo PostToolUse >> \"{{project}}/.hooks-run\""}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "echo PostToolUseFailure >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
