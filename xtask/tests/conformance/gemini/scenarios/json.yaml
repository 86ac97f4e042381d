# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: json-ask
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-deny
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-deny-wrong-types
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "deny", "reason": "not allowed", "systemMessage": null, "continue": "yes", "hookSpecificOutput": null}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-continue-false
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"continue": false, "stopReason": "halt"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-context-and-message
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"systemMessage": "for the user", "hookSpecificOutput": {"additionalContext": "for the model"}}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: for the model
    - not: for the user
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-ask-on-read
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask"}'
        exit 0
      executable: true
    notes.txt: |
      alpha
      beta
  read: notes.txt
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-ask-on-write
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask"}'
        exit 0
      executable: true
  write:
    path: new.txt
    content: |
      one
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: json-ask-relaunch
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
