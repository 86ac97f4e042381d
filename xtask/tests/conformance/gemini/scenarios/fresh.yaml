# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: fresh-file-path-guard
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"matcher": "write_file|replace", "hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/g.sh"}]}]}}'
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
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-timeout-in-seconds
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "sleep 1; echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2", "timeout": 30}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-timeout-as-text
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2", "timeout": "9000"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-exit-3-text
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''; exit 3"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-log-line-hides-reason
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD2''; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    - WORD2
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-deny-on-stderr
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"deny\", \"reason\": \"WORD1\"}'' >&2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-null-and-exit-2
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''null''; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-quoted-text-and-exit-2
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''\"WORD1\"'' >&2; exit 2"}]}]}}'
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
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"DENY\", \"reason\": \"WORD1\"}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-ask-beats-allow
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"ask\"}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"allow\"}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: ask
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-two-rewrites
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "sleep 1; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"tool_input\": {\"command\": \"touch slow\"}}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"tool_input\": {\"command\": \"touch quick\"}}}''"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch quick
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-rewrite-to-env-file
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"tool_input\": {\"file_path\": \".env\", \"content\": \"x\"}}}''"}]}]}}'
  write:
    path: db/new.sql
    content: |
      select 1;
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-rewrite-with-exit-1
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"tool_input\": {\"command\": \"touch other\"}}}''; exit 1"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-sequential-failed-rewrite
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"sequential": true, "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"tool_input\": {\"command\": \"touch other\"}}}''; exit 1"}, {"type": "command", "command": "grep -q ''touch other'' && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }; true"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-matchers
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"matcher": "shell", "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}, {"matcher": "x|", "hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}, {"matcher": " ", "hooks": [{"type": "command", "command": "echo c >> \"{{project}}/.hooks-run\""}]}, {"matcher": "read_file,run_shell_command", "hooks": [{"type": "command", "command": "echo d >> \"{{project}}/.hooks-run\""}]}, {"matcher": "*_command", "hooks": [{"type": "command", "command": "echo e >> \"{{project}}/.hooks-run\""}]}, {"matcher": "run_shell_command(touch *)", "hooks": [{"type": "command", "command": "echo f >> \"{{project}}/.hooks-run\""}]}, {"matcher": null, "hooks": [{"type": "command", "command": "echo g >> \"{{project}}/.hooks-run\""}]}, {"matcher": " ^run_ ", "hooks": [{"type": "command", "command": "echo h >> \"{{project}}/.hooks-run\""}]}, {"matcher": "SHELL", "hooks": [{"type": "command", "command": "echo i
      >> \"{{project}}/.hooks-run\""}]}, {"matcher": "^(?!read)", "hooks": [{"type": "command", "command": "echo j >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b c g h j"
    files: {}
- name: fresh-bad-entries
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}, {"type": "prompt", "prompt": "x"}, {"type": "command"}, {"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}, {"command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2", "matcher": "x"}], "beforetool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-disable-all-hooks
  files:
    .gemini/settings.json: '{"disableAllHooks": true, "hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-user-disables-by-name
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2", "name": "guard"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\""}]}]}}'
  home:
    .gemini/settings.json: '{"hooksConfig": {"disabled": ["guard"]}}'
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^b\n$
- name: fresh-project-turns-on
  files:
    .gemini/settings.json: '{"hooksConfig": {"enabled": true}, "hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
  home:
    .gemini/settings.json: '{"hooksConfig": {"enabled": false}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-url-in-command
  files:
    .gemini/settings.json: "{ // the guard\r\n \"hooks\": {\"BeforeTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \": http://x/*; echo guard >> \\\"{{project}}/.hooks-run\\\"; printf '%s\\\\n' 'WORD1' >&2; exit 2 # */\"}]}]} /* end */ }"
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-subfolder-settings
  cwd: pkg
  files:
    pkg/.gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2"}]}]}}'
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo root >> \"{{project}}/.hooks-run\""}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: fresh-default-hides-project
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PROJECT_DIR:-/none}\"/g.sh"}]}]}}'
    g.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-own-env-file
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "./g.sh"}]}]}}'
    .gemini/.env: |
      export WHY="WORD1" # c
    .env: |
      WHY=WORD2
    g.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        echo "why $WHY" >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - WORD1
    - not: WORD2
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-dev-stderr
  tags:
  - needs-linux
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; echo WORD1 > /dev/stderr; exit 2"}]}]}}'
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-read-in-node-modules
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}]}}'
    node_modules/x/i.js: x
  read: node_modules/x/i.js
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-read-ignored-folder
  files:
    .gemini/settings.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\""}]}]}}'
    .gitignore: |
      build/
    build/o.txt: x
  read: build/o.txt
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-after-sees-file
  files:
    .gemini/settings.json: '{"hooks": {"AfterTool": [{"matcher": "replace", "hooks": [{"type": "command", "command": "grep -q uno a.txt && { echo guard >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1'' >&2; exit 2; }"}]}]}}'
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
- name: fresh-after-deny-and-context
  files:
    .gemini/settings.json: '{"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"deny\", \"reason\": \"WORD1\"}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"additionalContext\": \"WORD2\"}}''"}]}]}}'
  bash: touch marker
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - WORD1
    - not: WORD2
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-after-exit-1
  files:
    .gemini/settings.json: '{"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''WORD1''; exit 1"}]}]}}'
  bash: touch marker
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: WORD1
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-prompt-context
  files:
    .gemini/settings.json: '{"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"UserPromptSubmit\", \"additionalContext\": \"WORD1 <b>\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"additionalContext\": \"WORD2\"}''"}]}]}}'
  prompt: Hello.
  expect:
    verdict: neutral
    model_sees:
    - WORD1
    - not: WORD2
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: fresh-prompt-ask
  files:
    .gemini/settings.json: '{"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"ask\"}''"}]}]}}'
  prompt: Hello.
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-prompt-missing-script
  files:
    .gemini/settings.json: '{"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "./none.sh"}]}]}}'
  prompt: Hello.
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: fresh-stop-json-block
  files:
    .gemini/settings.json: '{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"decision\": \"block\", \"reason\": \"WORD1\"}''"}]}]}}'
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
- name: fresh-stop-silent-exit-2
  files:
    .gemini/settings.json: '{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "grep -q ''\"stop_hook_active\":true'' && exit 0; echo a >> \"{{project}}/.hooks-run\"; exit 2"}]}]}}'
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: fresh-start-two-contexts
  files:
    .gemini/settings.json: '{"hooks": {"SessionStart": [{"matcher": " startup ", "hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"x\", \"additionalContext\": \"WORD1\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"; printf ''%s\\n'' ''{\"hookSpecificOutput\": {\"hookEventName\": \"x\", \"additionalContext\": \"WORD2\"}}''; exit 1"}]}]}}'
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - WORD1
    - WORD2
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
