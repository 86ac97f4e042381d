# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: start-context
  files:
    .gemini/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "deny", "reason": "not allowed", "continue": false, "hookSpecificOutput": {"additionalContext": "branch is main"}}'
        exit 0
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    - branch is main
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: start-plain-stdout
  files:
    .gemini/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'branch is main'
        exit 0
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: branch is main
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: start-exit-2
  files:
    .gemini/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
