# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: update-replaces
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"tool_input": {"command": "touch other"}}}'
        exit 0
      executable: true
  tool: run_shell_command
  input:
    command: touch marker
    description: Make a file
  expect:
    verdict: neutral
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: update-partial
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"tool_input": {"content": "two\n"}}}'
        exit 0
      executable: true
  write:
    path: new.txt
    content: |
      one
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
