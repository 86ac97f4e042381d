# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: permission-silent
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PermissionRequest","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\}\}
- name: permission-allow
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "not here"}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-deny-no-message
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-exit-2
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-allow-updated-input
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow", "updatedInput": {"command": "touch other"}}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: neutral
    input:
      command: touch marker
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-deny-interrupt
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "not here", "interrupt": true}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: permission-deny-beats-allow
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/a.sh"}, {"type": "command", "command": "{{project}}/.codex/hooks/b.sh"}]}]}}
    .codex/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
      executable: true
    .codex/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "not here"}}}'
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - not here
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: permission-patch
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
      executable: true
  home:
    .codex/config.toml: |
      sandbox_mode = "read-only"
  write:
    path: new.txt
    content: |
      hello
  event: PermissionRequest
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PermissionRequest","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch"\}\}'
