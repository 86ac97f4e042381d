# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: timeout-drops-output
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh", "timeout": 2000}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        echo '{"decision": "deny", "reason": "not allowed"}'
        exec sleep 20
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: timeout-background-child
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        (sleep 3; echo '{"decision": "deny", "reason": "not allowed"}') &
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
- name: timeout-zero
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "sleep 1; $GEMINI_PROJECT_DIR/.gemini/hooks/a.sh", "timeout": 0}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        absent: true
