# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: fresh-file-path-guard
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "./g.sh"}]}]}}'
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
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-patch-guard
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "^apply_", "hooks": [{"type": "command", "command": "grep -q ''Add File: db/'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }; true"}]}]}}'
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
        regex: ^guard\n$
- name: fresh-comma-matcher
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Edit,Bash", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}, {"matcher": "Edit|Bash", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-spaced-matcher
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Edit | Bash", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}, {"matcher": "bash", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-missing-script-through-sh
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/x.sh"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-fraction-timeout
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2", "timeout": 1.5}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-matcher-list
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": ["Bash"], "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-bom
  files:
    .codex/hooks.json: "\uFEFF{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"echo guard >> \\\"{{project}}/.hooks-run\\\"; printf '%s\\\\n' 'WORD1' >&2; exit 2\"}]}]}}"
  home:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo user >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^user\n$
- name: fresh-crlf
  files:
    .codex/hooks.json: "{\r\n \"hooks\": {\r\n  \"PreToolUse\": [\r\n   {\r\n    \"hooks\": [\r\n     {\r\n      \"type\": \"command\",\r\n      \"command\": \"echo guard >> \\\"{{project}}/.hooks-run\\\"; printf '%s\\\\n' 'WORD1' >&2; exit 2\"\r\n     }\r\n    ]\r\n   }\r\n  ]\r\n }\r\n}"
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-no-type
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-bare-handler
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-bad-entry-under-stop
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}], "Stop": [{"hooks": [{"type": "command", "command": "true", "async": "yes"}]}]}}'
  steps:
  - bash: touch marker
    expect:
      verdict: neutral
      model_sees:
      - not: WORD1
  - event: Stop
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          absent: true
- name: fresh-misplaced-files
  files:
    .codex/hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
    .codex/hooks.local.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
    .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-project-turns-off-user
  files:
    .codex/config.toml: |
      features.hooks = false
  home:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-toml-inline
  files:
    .codex/config.toml: |
      [hooks]
      PreToolUse = [{ matcher = "Write", hooks = [{ type = "command", command = "./g.sh", onFailure = "block" }] }]
    g.sh:
      text: |
        #!/bin/sh
        echo g >> "{{project}}/.hooks-run"
        exit 7
      executable: true
  write:
    path: db/new.sql
    content: |
      select 1;
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^g\n$
- name: fresh-subfolder-file-only
  cwd: pkg/src
  files:
    pkg/.codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-two-rewrites
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sleep 2; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"touch slow\"}}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"touch quick\"}}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch slow
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-rewrite-and-deny
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"touch x\"}}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-rewrite-into-patch
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"apply_patch <<''\\''''EOF''\\''''\\n*** Begin Patch\\n*** Add File: n\\n+x\\n*** End Patch\\nEOF\"}}}''"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a guard"
    files: {}
- name: fresh-upper-case-deny
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"DENY\", \"permissionDecisionReason\": \"WORD1\"}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-extra-inner-key
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\", \"rule\": \"r\"}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-deny-on-stderr
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\"}}'' >&2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-deny-with-context
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"WORD1\", \"additionalContext\": \"WORD2\"}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    - WORD2
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-fail-closed-timeout
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; sleep 5", "timeout": 1, "onFailure": "block"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-fail-closed-missing
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "./none.sh", "onFailure": "block"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-bash-syntax
  tags:
  - needs-linux
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "[[ $(cat) == *touch* ]] && { echo a >> \"{{project}}/.hooks-run\"; echo WORD1 > /dev/stderr; exit 2; }"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-read-through-shell
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "grep -q ''cat a.txt'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }"}]}]}}'
    a.txt: |
      one
      two
  read: a.txt
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-post-patch
  files:
    .codex/hooks.json: '{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "grep -q uno a.txt && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }"}]}]}}'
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
        regex: ^guard\n$
- name: fresh-post-context-beside-failure
  files:
    .codex/hooks.json: '{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PostToolUse\", \"additionalContext\": \"WORD1\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD2'' >&2; exit 1"}]}]}}'
  bash: touch marker
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - WORD1
    - not: WORD2
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-prompt-context-beside-block
  files:
    .codex/hooks.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD2\"}''"}]}]}}'
  prompt: Hello.
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    - not: WORD2
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-prompt-exit-1
  files:
    .codex/hooks.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''; printf ''%s\\n'' ''WORD2'' >&2; exit 1"}]}]}}'
  prompt: Hello.
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    - not: WORD2
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-stop-two-reasons
  files:
    .codex/hooks.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''"}]}, {"hooks": [{"type": "command", "command": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD2'' >&2; exit 2"}]}]}}'
  steps:
  - event: Stop
    expect:
      verdict: deny
      model_sees:
      - WORD1
      - WORD2
  - event: Stop
    payload:
      stop_hook_active: true
    expect:
      verdict: neutral
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
      files: {}
- name: fresh-stop-async
  files:
    .codex/hooks.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''", "async": true}]}]}}'
  event: Stop
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-start-list-matcher
  files:
    .codex/hooks.json: '{"hooks": {"SessionStart": [{"matcher": "startup|resume", "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''"}]}, {"matcher": "start", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD2''"}]}, {"matcher": "^start", "hooks": [{"type": "command", "command": "echo c >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD3''"}]}]}}'
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - WORD1
    - not: WORD2
    - WORD3
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a c"
    files: {}
- name: fresh-permission-after-rewrite
  files:
    .codex/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"touch other\"}}}''"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "grep -q ''touch other'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }"}]}]}}'
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: deny
    model_sees:
    - WORD1
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a guard"
    files: {}
- name: fresh-permission-not-due
  files:
    .codex/hooks.json: '{"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: echo hi
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
