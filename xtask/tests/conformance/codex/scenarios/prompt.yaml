# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: prompt-exit-2
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  prompt: Hello.
  expect:
    verdict: deny
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: prompt-exit-2-silent
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 2
      executable: true
  prompt: Hello.
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: prompt-decision-block
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"decision": "block", "reason": "not here"}'
      executable: true
  prompt: Hello.
  expect:
    verdict: deny
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: prompt-continue-false
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"continue": false, "stopReason": "stop"}'
      executable: true
  prompt: Hello.
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: prompt-plain-text
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        echo a note
      executable: true
  prompt: Hello.
  expect:
    verdict: neutral
    model_sees:
    - a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"UserPromptSubmit","model":"[^"]*","permission_mode":"[^"]*","prompt":"Hello\."\}
- name: prompt-text-with-bracket
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo '[note] hello'
      executable: true
  prompt: Hello.
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: prompt-additional-context
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "a note"}}'
      executable: true
  prompt: Hello.
  expect:
    verdict: neutral
    model_sees:
    - a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
