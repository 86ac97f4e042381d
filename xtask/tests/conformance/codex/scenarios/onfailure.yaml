# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: onfailure-exit-1
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-exit-2-silent
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-invalid-json
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here"}, "rule": "r1"}'
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-ask
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "sure?"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-bare-allow
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-plain-text
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo checking
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-async
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block", "async": true}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: onfailure-post
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 1
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: feedback
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-permission
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 1
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-start
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 1
      executable: true
  event: SessionStart
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: onfailure-not-reviewed
  hooks_trusted: false
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh", "onFailure": "block"}]}]}}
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
        absent: true
