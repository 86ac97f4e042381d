# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: stop-exit-2
  files:
    .claude/settings.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: stop-block-no-reason
  files:
    .claude/settings.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "block"}'
        exit 0
      executable: true
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: stop-nested-block
  files:
    .claude/settings.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": "REASON"}}'
        exit 0
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: stop-exit-2-with-block
  files:
    .claude/settings.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "block", "reason": "REASON"}'
        exit 2
      executable: true
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - REASON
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
          regex: ^a\na\na\na\na\na\na\na\na\n$
- name: stop-exit-1
  files:
    .claude/settings.json: |
      {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 1
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
