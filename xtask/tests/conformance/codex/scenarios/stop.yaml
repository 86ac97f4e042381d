# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: stop-exit-2
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        tee -a {{project}}/.hooks-stdin | grep -q '"stop_hook_active":true' && exit 0
        echo >> {{project}}/.hooks-stdin
        echo 'not here' >&2
        exit 2
      executable: true
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - not here
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      files:
        '{{project}}/.hooks-run':
          regex: ^guard\nguard\n$
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"Stop","model":"[^"]*","permission_mode":"[^"]*","stop_hook_active":false,"last_assistant_message":"[^"]*"\}
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"Stop","model":"[^"]*","permission_mode":"[^"]*","stop_hook_active":true,"last_assistant_message":"[^"]*"\}
- name: stop-exit-2-silent
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        grep -q '"stop_hook_active":true' && exit 0
        exit 2
      executable: true
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: stop-decision-block
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' '{"decision": "block", "reason": "run the tests"}'
      executable: true
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - run the tests
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      files:
        '{{project}}/.hooks-run':
          regex: ^guard\nguard\n$
- name: stop-block-no-reason
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' '{"decision": "block"}'
      executable: true
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: stop-plain-text
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo all good
      executable: true
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: stop-block-with-hook-specific-output
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' '{"decision": "block", "reason": "run the tests", "hookSpecificOutput": {"hookEventName": "Stop"}}'
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: run the tests
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: stop-continue-false-beats-block
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/a.sh"}, {"type": "command", "command": "{{project}}/.codex/hooks/b.sh"}]}]}}
    .codex/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> {{project}}/.hooks-run
        grep -q '"stop_hook_active":true' && exit 0
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> {{project}}/.hooks-run
        printf '%s\n' '{"continue": false}'
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: stop-blocks-30-times
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        [ $(wc -l < {{project}}/.hooks-run) -gt 30 ] && exit 0
        echo 'not here' >&2
        exit 2
      executable: true
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - not here
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
    - allow
    - neutral
    - deny
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      files:
        '{{project}}/.hooks-run':
          regex: ^guard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\nguard\n$
