# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: update-with-allow
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": "touch other", "description": "x"}}}'
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch other
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: update-mcp
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"limit": 1}}}'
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
  expect:
    verdict: neutral
    input:
      limit: 1
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
