# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: settings-comments
  files:
    .gemini/settings.json: |-
      // guard
      /* note */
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
- name: settings-trailing-comma
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]},}'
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
    hooks: 0
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: settings-bom
  files:
    .gemini/settings.json: "\uFEFF{\"hooks\": {\"BeforeTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh\"}]}]}}"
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
    hooks: 0
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: settings-wrong-type-elsewhere
  files:
    .gemini/settings.json: |
      {"general": {"vimMode": [1]}, "unknown": 1, "hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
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
- name: settings-user-and-project
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo project >> \"{{project}}/.hooks-run\""}, {"type": "command", "command": "echo both >> \"{{project}}/.hooks-run\""}]}]}}
  home:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo user >> \"{{project}}/.hooks-run\""}, {"type": "command", "command": "echo both >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "both project user"
    files: {}
- name: settings-project-switches-off-user
  files:
    .gemini/settings.json: |
      {"hooksConfig": {"enabled": false}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  home:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: settings-disabled-list
  files:
    .gemini/settings.json: |
      {"hooksConfig": {"disabled": ["named", "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"]}, "hooks": {"enabled": false, "disabled": ["legacy"], "BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh", "name": "named"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/c.sh", "name": "legacy"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
      executable: true
    .gemini/hooks/c.sh:
      text: |
        #!/bin/sh
        echo c >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^c\n$
- name: settings-started-in-subfolder
  cwd: src
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo root >> \"{{project}}/.hooks-run\"; echo no >&2; exit 2"}]}]}}
  home:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo \"user:$GEMINI_PROJECT_DIR\" >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^user:/[^"]*/src\n$
- name: settings-null-handler
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [null, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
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
