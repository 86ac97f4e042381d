# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: plugin-claude-format
  plugins:
  - plugin
  files:
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/a.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/a"
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "REASON"}}'
        exit 0
      executable: true
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"}]}]}}
    .captured/.keep: ''
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: deny
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
      '{{project}}/.captured/a':
        regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Write","tool_input":\{"path":"/[^"]*/new\.txt","file_text":"hello\\n"\}\}
- name: plugin-empty-matcher
  plugins:
  - plugin
  files:
    .github/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "echo github-empty-matcher >> \"{{project}}/.hooks-run\""}]}, {"hooks": [{"type": "command", "command": "echo github-sibling >> \"{{project}}/.hooks-run\""}]}]}}
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "echo plugin-empty-matcher >> \"{{project}}/.hooks-run\""}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo plugin-sibling >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^github-sibling\n$
- name: plugin-prompt-handler
  plugins:
  - plugin
  files:
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo plugin-sibling >> \"{{project}}/.hooks-run\""}]}], "Stop": [{"hooks": [{"type": "prompt", "prompt": "Is the work done?"}]}]}}
  steps:
  - bash: touch marker
    expect:
      verdict: pass
  - event: Stop
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          absent: true
- name: plugin-description-key
  plugins:
  - plugin
  files:
    plugin/.claude-plugin/plugin.json: |
      {"name": "guard"}
    plugin/hooks/hooks.json: |
      {"description": "Guard", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo plugin >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^plugin\n$
- name: plugin-order
  plugins:
  - b
  - c
  - a
  files:
    b/plugin.json: |
      {"name": "b"}
    b/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\""}]}}
    c/plugin.json: |
      {"name": "c"}
    c/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo c >> \"{{project}}/.hooks-run\""}]}}
    a/plugin.json: |
      {"name": "a"}
    a/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\""}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^b\nc\na\n$
