# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: migrate-exit-2
  files:
    .claude/settings.json: |
      {"permissions": {"deny": ["Read(.env)"]}, "env": {"A": "1"}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh", "timeout": 30, "statusMessage": "x", "onFailure": "block", "async": false}]}, {"matcher": "Edit|MultiEdit|Write|NotebookEdit", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}, {"matcher": "Read|Grep|Glob|LS|WebFetch|Task", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}, {"matcher": "mcp__db__.*", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}, {"matcher": "Write", "hooks": [{"type": "prompt", "prompt": "Safe?"}, {"type": "http", "url": "http://127.0.0.1/hook"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "SubagentStop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "PreCompact": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/b.sh"}]}], "SessionStart": [{"matcher": "startup|resume", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/c.sh"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .claude/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
      executable: true
    .claude/hooks/c.sh:
      text: |
        #!/bin/sh
        echo c >> "{{project}}/.hooks-run"
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/a.sh", "type": "command", "timeout": 30000}]}, {"matcher": "replace|MultiEdit|write_file|NotebookEdit", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}, {"matcher": "read_file|grep|glob|ls|WebFetch|Task", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}, {"matcher": "mcp__db__.*", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}, {"matcher": "write_file", "hooks": [{}, {}]}], "AfterTool": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}], "BeforeAgent": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}], "AfterAgent": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}, {"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}], "SessionStart": [{"matcher": "startup|resume", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/c.sh", "type": "command"}]}], "PreCompress": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}], "PostToolUseFailure": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}], "PermissionRequest": [{"hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/b.sh", "type": "command"}]}]}}
  steps:
  - event: SessionStart
    expect: pass
  - prompt: Go.
    expect: pass
  - event: PreCompress
    expect: pass
  - bash: touch marker
    expect:
      verdict: deny
      model_sees:
      - not allowed
  - event: PreCompress
    expect: pass
  - event: Stop
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b b b b"
      files: {}
- name: migrate-json-deny
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not allowed"}}'
        exit 0
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/a.sh", "type": "command"}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: migrate-local-file-shadows
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .claude/settings.local.json: |
      {"permissions": {"allow": ["Bash(ls *)"]}}
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: migrate-if-dropped
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh", "if": "Bash(rm *)"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/a.sh", "type": "command"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: migrate-args-dropped
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh", "args": ["strict"]}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        [ "$1" = strict ] || exit 0
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh", "type": "command"}]}]}}
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: migrate-replaces-existing
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/a.sh", "type": "command"}]}], "AfterTool": [{"hooks": [{"type": "command", "command": "echo user >> \"{{project}}/.hooks-run\"; : {{home}}"}]}]}}
  home:
    .gemini/settings.json: |
      {"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "echo user >> \"{{project}}/.hooks-run\"; : $HOME"}]}]}}
  steps:
  - bash: touch marker
    expect:
      verdict: neutral
  - bash: touch marker
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a user"
      files: {}
- name: migrate-quoted-dir-with-space
  folder: my app
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.sh"}]}]}}
    .claude/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"command": "\"$GEMINI_PROJECT_DIR\"/.claude/hooks/a.sh", "type": "command"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
