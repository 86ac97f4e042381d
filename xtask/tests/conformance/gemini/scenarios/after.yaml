# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: after-exit-2
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'lint failed' >&2
        exit 2
      executable: true
  bash: touch marker; echo result
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - lint failed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: after-json-block
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "block", "reason": "lint failed"}'
        exit 0
      executable: true
  bash: touch marker; echo result
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - lint failed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: after-context
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"additionalContext": "note", "updatedToolOutput": "other"}}'
        exit 0
      executable: true
  bash: touch marker; echo result
  event: PostToolUse
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: after-continue-false
  files:
    .gemini/settings.json: |
      {"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"continue": false, "stopReason": "halt"}'
        exit 0
      executable: true
  bash: touch marker; echo result
  event: PostToolUse
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
