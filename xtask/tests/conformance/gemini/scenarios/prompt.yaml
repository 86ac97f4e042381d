# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: prompt-exit-2
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeAgent": [{"matcher": "ignored", "hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  prompt: Say hello.
  expect:
    verdict: deny
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: prompt-exit-2-silent
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  prompt: Say hello.
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: prompt-continue-false
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"continue": false, "stopReason": "halt"}'
        exit 0
      executable: true
  prompt: Say hello.
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: prompt-plain-stdout
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'extra text'
        exit 0
      executable: true
  prompt: Say hello.
  expect:
    verdict: neutral
    model_sees:
    - not: extra text
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
