# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: exit-2-stderr
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-1-stderr
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 1
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-script-missing
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/missing.sh"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: exit-script-not-executable
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh: |
      #!/bin/sh
      echo a >> "{{project}}/.hooks-run"
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: exit-signal-json-deny
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        echo '{"decision": "deny", "reason": "not allowed"}'
        kill -KILL $$
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: exit-2-stderr-relaunch
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
