# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: model-before-deny
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeModel": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  event: BeforeModel
  expect:
    verdict: deny
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
