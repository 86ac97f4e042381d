# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: fresh-file-path-guard
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/g.sh"}]}]}}'
    g.sh:
      text: |
        #!/bin/sh
        echo guard >> "{{project}}/.hooks-run"
        grep -q '"file_path":"[^"]*sql"' || exit 0
        echo WORD1 >&2
        exit 2
      executable: true
  write:
    path: db/new.sql
    content: |
      select 1;
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-path-guard
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "grep -q ''\"path\":\"[^\"]*sql\"'' && echo a >> \"{{project}}/.hooks-run\" && printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}}''; true"}]}]}}'
  write:
    path: db/new.sql
    content: |
      select 1;
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-claude-exit-2
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-missing-script
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/none.sh"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-empty-matcher-on-post
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}], "PostToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}]}}'
  steps:
  - bash: touch marker
    expect:
      verdict: pass
      model_sees:
      - not: WORD1
  - bash: touch marker
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          absent: true
- name: fresh-settings-bom
  files:
    .claude/settings.json: "\uFEFF{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"echo guard >> \\\"{{project}}/.hooks-run\\\"; printf '%s\\\\n' 'WORD1' >&2; exit 2\"}]}]}}"
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-settings-crlf
  files:
    .claude/settings.json: "{\r\n \"hooks\": {\r\n  \"PreToolUse\": [\r\n   {\r\n    \"hooks\": [\r\n     {\r\n      \"type\": \"command\",\r\n      \"command\": \"echo guard >> \\\"{{project}}/.hooks-run\\\"; printf '%s\\\\n' 'WORD1' >&2; exit 2\"\r\n     }\r\n    ]\r\n   }\r\n  ]\r\n }\r\n}"
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-settings-disable-wrong-type
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}, "disableAllHooks": "no"}'
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\""}]}}'
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-settings-no-command
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}], "Stop": [{"hooks": [{"type": "command"}]}]}}'
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\""}]}}'
  steps:
  - bash: touch marker
    expect:
      verdict: pass
      model_sees:
      - not: WORD1
  - event: Stop
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^b\n$
- name: fresh-settings-camel-event
  files:
    .claude/settings.json: '{"hooks": {"preToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-settings-invalid-regex
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash(", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}, {"matcher": "B[a-z]+", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-timeout-fail-closed
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; sleep 4; exit 2", "timeout": 1, "onFailure": "block"}]}]}}'
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-deny-then-timeout
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}''; sleep 4", "timeoutSec": 1}]}}'
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-missing-cwd
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"bash": "echo a >> \"{{project}}/.hooks-run\"", "cwd": "none"}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-cwd-and-env
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"bash": "./g.sh", "cwd": "tools", "env": {"WHY": "WORD1"}}]}}'
    tools/g.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        echo "{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"$WHY\"}"
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-upper-case-deny
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"DENY\"}''"}]}}'
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-text-before-json
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''checking\n{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}''"}]}}'
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-json-on-stderr
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}'' >&2"}]}}'
  bash: touch marker
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-allow-then-deny
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"allow\"}''"}, {"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}''"}, {"type": "command", "bash": "echo c >> \"{{project}}/.hooks-run\""}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-allow-then-silent
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"allow\"}''"}, {"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\""}]}}'
  bash: touch marker
  expect:
    verdict: allow
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-allow-then-ask
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"allow\"}''"}, {"type": "command", "bash": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"ask\", \"permissionDecisionReason\": \"WORD1\"}''"}]}}'
  bash: touch marker
  expect:
    verdict: ask
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-rewrite-seen-by-next
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"modifiedArgs\": {\"command\": \"touch other\", \"description\": \"x\"}}''"}]}}'
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "grep -q ''touch other'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }; true"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nguard\n$
- name: fresh-rewrite-seen-by-request
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"modifiedArgs\": {\"command\": \"touch other\"}}''"}], "permissionRequest": [{"bash": "grep -q ''touch other'' && echo b >> \"{{project}}/.hooks-run\" && printf ''%s\\n'' ''{\"behavior\": \"deny\", \"message\": \"WORD1\"}''; true"}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-exit-2-with-allow
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"permissionDecision\": \"allow\"}''; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-request-for-edit
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"permissionRequest": [{"bash": "grep -q ''+uno'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }; true", "matcher": "edit"}]}}'
    a.txt: |
      one
      two
  edit:
    path: a.txt
    old: one
    new: uno
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-request-not-for-read
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"permissionRequest": [{"type": "command", "bash": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}}'
    a.txt: |
      one
      two
  read: a.txt
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-multi-edit-matcher
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "MultiEdit", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}, {"matcher": "Edit|MultiEdit", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
    a.txt: |
      one
      two
  edit:
    path: a.txt
    old: one
    new: uno
  expect:
    verdict: pass
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-grep-matcher
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Read|Grep", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
    a.txt: |
      one
      two
  tool: grep
  input:
    pattern: one
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-relative-script-from-subfolder
  cwd: src
  files:
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "hooks/g.sh"}]}]}}'
    hooks/g.sh:
      text: |
        #!/bin/sh
        echo guard >> "{{project}}/.hooks-run"; printf '%s\n' 'WORD1' >&2; exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-gemini-variable
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "$GEMINI_PROJECT_DIR/g.sh"}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-post-sees-file
  files:
    .claude/settings.json: '{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "grep -q uno a.txt && echo a >> \"{{project}}/.hooks-run\" && printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''"}]}]}}'
    a.txt: |
      one
      two
  edit:
    path: a.txt
    old: one
    new: uno
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-post-plain-text
  files:
    .claude/settings.json: '{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''"}]}]}}'
  bash: touch marker
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-failure-matcher
  files:
    .claude/settings.json: '{"hooks": {"PostToolUseFailure": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"additionalContext\": \"WORD1\"}''"}]}]}}'
    none.txt:
      absent: true
  read: none.txt
  event: PostToolUseFailure
  expect:
    verdict: neutral
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-prompt-block-then-silent
  files:
    .claude/settings.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{}''"}]}]}}'
  prompt: Hello.
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
- name: fresh-stop-block
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''"}]}}'
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - WORD1
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      files:
        '{{project}}/.hooks-run':
          regex: ^a\n$
- name: fresh-start-plain-text
  files:
    .claude/settings.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"additionalContext\": \"WORD2\"}''"}]}]}}'
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    - WORD2
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
