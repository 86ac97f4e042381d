# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: post-exit-2
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-exit-2-silent
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        exit 2
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-decision-block
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"decision": "block", "reason": "not here"}'
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-continue-false
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"continue": false, "stopReason": "stop"}'
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: feedback
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-additional-context
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "a note"}}'
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-plain-text
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo a note
      executable: true
  bash: touch marker; echo real output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: a note
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: post-updated-mcp-output
  files:
    .codex/hooks.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedMCPToolOutput": {"content": []}}}'
      executable: true
    mcp.py: |
      import json, sys
      for line in sys.stdin:
          ask = json.loads(line)
          if "id" not in ask:
              continue
          result = {}
          if ask["method"] == "initialize":
              result = {"protocolVersion": ask["params"]["protocolVersion"], "capabilities": {"tools": {}},
                        "serverInfo": {"name": "db", "version": "1"}}
          elif ask["method"] == "tools/list":
              result = {"tools": [{"name": "query", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
                                  {"name": "drop-table", "inputSchema": {"type": "object"}}]}
          elif ask["method"] == "tools/call":
              given = ask["params"].get("arguments", {})
              result = {"content": [{"type": "text", "text": given.get("say", "3 rows")}]}
          print(json.dumps({"jsonrpc": "2.0", "id": ask["id"], "result": result}), flush=True)
  home:
    .codex/config.toml: |
      [mcp_servers.db]
      command = "python3"
      args = ["{{project}}/mcp.py"]
      required = true
  tool: mcp__db__query
  input:
    sql: select 1
  event: PostToolUse
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
