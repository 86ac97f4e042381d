# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: live-shell-argument
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
  home:
    noop/bash:
      text: |
        #!/bin/sh
        echo noop >> {{project}}/.hooks-notes
      executable: true
  tool: exec_command
  input:
    cmd: touch marker
    shell: '{{home}}/noop/bash'
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker"\},"tool_use_id":"[^"]*"\}
- name: live-shell-on-path
  env:
    PATH: '{{home}}/noop:/usr/bin:/bin'
    SHELL: '{{home}}/noop/bash'
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
  home:
    noop/bash:
      text: |
        #!/bin/sh
        echo noop >> {{project}}/.hooks-notes
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-touch
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-cat
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  read: a.txt
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-patch
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-rewrite
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": "touch other"}}}'
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-allow-rule
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
    .codex/rules/team.rules: |
      prefix_rule(pattern = ["touch"], decision = "allow", justification = "team rule")
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: live-ask-always-permission-hook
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
- name: live-backstop-beats-allow-rule
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
      executable: true
    .codex/rules/team.rules: |
      prefix_rule(pattern = ["touch"], decision = "allow", justification = "team rule")
  home:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{home}}/backstop.sh"}]}]}}
    backstop.sh:
      text: |
        #!/bin/sh
        echo backstop >> {{project}}/.hooks-run
        echo 'dry run' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "backstop guard"
    files: {}
- name: live-backstop-beats-permission-hook
  files:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
      executable: true
  home:
    .codex/hooks.json: |
      {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "{{home}}/backstop.sh"}]}]}}
    backstop.sh:
      text: |
        #!/bin/sh
        echo backstop >> {{project}}/.hooks-run
        echo 'dry run' >&2
        exit 2
      executable: true
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "backstop guard"
    files: {}
