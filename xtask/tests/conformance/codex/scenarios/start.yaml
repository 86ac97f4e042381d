# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: start-plain-text
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        echo a note
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"SessionStart","model":"[^"]*","permission_mode":"[^"]*","source":"startup"\}
- name: start-additional-context
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "a note"}}'
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: start-exit-2
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: start-continue-false
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"continue": false, "stopReason": "stop"}'
      executable: true
  event: SessionStart
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: start-long-context
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        yes word | head -4000
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
