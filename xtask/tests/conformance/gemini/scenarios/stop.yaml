# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: stop-exit-2
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}], "BeforeAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/prompt.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' 'run the tests' >&2
        exit 2
      executable: true
    .gemini/hooks/prompt.sh:
      text: |
        #!/bin/sh
        echo prompt >> "{{project}}/.hooks-run"
      executable: true
  steps:
  - prompt: Go.
    expect: pass
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - run the tests
  - prompt: run the tests
    expect: pass
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a a prompt prompt"
      files: {}
- name: stop-context
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' '{"hookSpecificOutput": {"additionalContext": "run the tests"}}'
        exit 0
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: run the tests
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: stop-block-and-continue-false
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        grep -q '"stop_hook_active":true' && exit 0
        printf '%s\n' '{"decision": "block", "reason": "run the tests", "continue": false}'
        exit 0
      executable: true
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: run the tests
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
