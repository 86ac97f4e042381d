# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: policy-allow-rule
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  home:
    .gemini/policies/rules.toml: |+
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "allow"
      priority = 100

  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-hook-ask-beats-deny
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
  home:
    .gemini/policies/rules.toml: |+
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "deny"
      priority = 100

  bash: touch marker
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-sees-rewrite
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"tool_input": {"command": "mkdir other"}}}'
        exit 0
      executable: true
  home:
    .gemini/policies/rules.toml: |+
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "deny"
      priority = 100

  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: mkdir other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-priority
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  home:
    .gemini/policies/rules.toml: |+
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "deny"
      priority = 100

      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "allow"
      priority = 200

  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-project-folder-ignored
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
    .gemini/policies/rules.toml: |+
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch"
      decision = "deny"
      priority = 100

  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-auto-edit-hook-deny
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
  write:
    path: new.txt
    content: |
      one
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: policy-auto-edit-baseline
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  write:
    path: new.txt
    content: |
      one
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
