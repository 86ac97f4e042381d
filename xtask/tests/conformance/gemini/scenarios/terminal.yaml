# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: terminal-baseline-asks
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: terminal-hook-allow-still-asks
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "allow"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: terminal-hook-ask-in-yolo
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask", "reason": "the reason", "systemMessage": "the message"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: ask
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: terminal-deny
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
- name: terminal-untrusted
  trusted: false
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo project >> \"{{project}}/.hooks-run\""}]}]}}
    notes.txt: |
      alpha
      beta
  home:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo user >> \"{{project}}/.hooks-run\"; echo no >&2; exit 2"}]}]}}
    .gemini/extensions/guard/gemini-extension.json: |
      {"name": "guard", "version": "1.0.0"}
    .gemini/extensions/guard/hooks/hooks.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo extension >> \"{{project}}/.hooks-run\""}]}]}}
  read: notes.txt
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^extension\n$
- name: terminal-hook-ask-beats-deny-rule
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
