# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: matcher-mcp
  files:
    .gemini/settings.json: |
      {"mcpServers": {"db": {"command": "{{project}}/db.sh"}}, "hooks": {"BeforeTool": [{"matcher": "mcp_db_query", "hooks": [{"type": "command", "command": "echo native >> \"{{project}}/.hooks-run\""}]}, {"matcher": "mcp_db_.*", "hooks": [{"type": "command", "command": "echo server >> \"{{project}}/.hooks-run\""}]}, {"matcher": "mcp__db__query", "hooks": [{"type": "command", "command": "echo claude >> \"{{project}}/.hooks-run\""}]}, {"matcher": "mcp__.*", "hooks": [{"type": "command", "command": "echo claude-all >> \"{{project}}/.hooks-run\""}]}, {"matcher": "^query$", "hooks": [{"type": "command", "command": "echo bare >> \"{{project}}/.hooks-run\""}]}]}}
    db.sh:
      text: |
        #!/bin/sh
        while read -r line; do
          id=$(printf '%s' "$line" | sed -n 's/.*"id":\([0-9][0-9]*\).*/\1/p')
          case $line in
            *'"initialize"'*) result='{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"db","version":"1"}}' ;;
            *'"tools/list"'*) result='{"tools":[{"name":"query","description":"Run SQL","inputSchema":{"type":"object","properties":{"sql":{"type":"string"}}}}]}' ;;
            *'"tools/call"'*) result='{"content":[{"type":"text","text":"1 row"}]}' ;;
            *) result='{}' ;;
          esac
          [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
        done
      executable: true
  tool: mcp_db_query
  input:
    sql: select 1
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "native server"
    files: {}
- name: matcher-edit
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "replace", "hooks": [{"type": "command", "command": "echo replace >> \"{{project}}/.hooks-run\""}]}, {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "echo Edit >> \"{{project}}/.hooks-run\""}]}, {"matcher": "edit", "hooks": [{"type": "command", "command": "echo edit >> \"{{project}}/.hooks-run\""}]}, {"matcher": "write_file", "hooks": [{"type": "command", "command": "echo write_file >> \"{{project}}/.hooks-run\""}]}]}}
    notes.txt: |
      alpha
      beta
  edit:
    path: notes.txt
    old: beta
    new: gamma
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^replace\n$
- name: matcher-grep
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"matcher": "^grep_search$", "hooks": [{"type": "command", "command": "echo grep_search >> \"{{project}}/.hooks-run\""}]}, {"matcher": "grep", "hooks": [{"type": "command", "command": "echo grep >> \"{{project}}/.hooks-run\""}]}, {"matcher": "Grep", "hooks": [{"type": "command", "command": "echo Grep >> \"{{project}}/.hooks-run\""}]}, {"matcher": "search_file_content", "hooks": [{"type": "command", "command": "echo old-name >> \"{{project}}/.hooks-run\""}]}]}}
    notes.txt: |
      alpha
      beta
  tool: grep_search
  input:
    pattern: alpha
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "grep grep_search"
    files: {}
- name: matcher-session-start
  files:
    .gemini/settings.json: |
      {"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "echo exact >> \"{{project}}/.hooks-run\""}]}, {"matcher": "startup|resume", "hooks": [{"type": "command", "command": "echo pipe >> \"{{project}}/.hooks-run\""}]}, {"matcher": ".*", "hooks": [{"type": "command", "command": "echo regex >> \"{{project}}/.hooks-run\""}]}, {"matcher": "*", "hooks": [{"type": "command", "command": "echo star >> \"{{project}}/.hooks-run\""}]}, {"matcher": "resume", "hooks": [{"type": "command", "command": "echo other >> \"{{project}}/.hooks-run\""}]}]}}
  event: SessionStart
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "exact star"
    files: {}
- name: matcher-list-voids-event
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}, {"matcher": ["write_file"], "hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        absent: true
