# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: matcher-everything
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/absent.sh"}]}, {"matcher": "", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/empty.sh"}]}, {"matcher": "*", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/star.sh"}]}, {"matcher": ".*", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/dotstar.sh"}]}, {"matcher": " ", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/space.sh"}]}]}}
    .codex/hooks/absent.sh:
      text: |
        #!/bin/sh
        echo absent >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/empty.sh:
      text: |
        #!/bin/sh
        echo empty >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/star.sh:
      text: |
        #!/bin/sh
        echo star >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/dotstar.sh:
      text: |
        #!/bin/sh
        echo dotstar >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/space.sh:
      text: |
        #!/bin/sh
        echo space >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "absent dotstar empty star"
    files: {}
- name: matcher-regex
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "^Bash$", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/anchored.sh"}]}, {"matcher": "as.", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/unanchored.sh"}]}, {"matcher": "(Edit|Bas)", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/group.sh"}]}, {"matcher": "(?i)bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/flag.sh"}]}, {"matcher": "^(?!Edit).*", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/lookahead.sh"}]}]}}
    .codex/hooks/anchored.sh:
      text: |
        #!/bin/sh
        echo anchored >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/unanchored.sh:
      text: |
        #!/bin/sh
        echo unanchored >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/group.sh:
      text: |
        #!/bin/sh
        echo group >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/flag.sh:
      text: |
        #!/bin/sh
        echo flag >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/lookahead.sh:
      text: |
        #!/bin/sh
        echo lookahead >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "anchored flag group unanchored"
    files: {}
- name: matcher-rule-syntax
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash(touch *)", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/rule.sh"}]}, {"matcher": "Bash(touch:*)", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/colon.sh"}]}, {"matcher": "Bash(*)", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/star.sh"}]}, {"matcher": "Bash(", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/unclosed.sh"}]}, {"matcher": "*ash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/glob.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/good.sh"}]}]}}
    .codex/hooks/rule.sh:
      text: |
        #!/bin/sh
        echo rule >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/colon.sh:
      text: |
        #!/bin/sh
        echo colon >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/star.sh:
      text: |
        #!/bin/sh
        echo star >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/unclosed.sh:
      text: |
        #!/bin/sh
        echo unclosed >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/glob.sh:
      text: |
        #!/bin/sh
        echo glob >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/good.sh:
      text: |
        #!/bin/sh
        echo good >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^good\n$
- name: matcher-patch-aliases
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/both.sh"}]}, {"matcher": "^Write$", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/anchored.sh"}]}, {"matcher": "Edi.", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/regex.sh"}]}, {"matcher": "MultiEdit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/multi.sh"}]}, {"matcher": "NotebookEdit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/notebook.sh"}]}, {"matcher": "Read", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/read.sh"}]}, {"matcher": "apply_patch|Edit|Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/all.sh"}]}]}}
    .codex/hooks/both.sh:
      text: |
        #!/bin/sh
        echo both >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/anchored.sh:
      text: |
        #!/bin/sh
        echo anchored >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/regex.sh:
      text: |
        #!/bin/sh
        echo regex >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/multi.sh:
      text: |
        #!/bin/sh
        echo multi >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/notebook.sh:
      text: |
        #!/bin/sh
        echo notebook >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/read.sh:
      text: |
        #!/bin/sh
        echo read >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/all.sh:
      text: |
        #!/bin/sh
        echo all >> {{project}}/.hooks-run
      executable: true
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "all anchored both regex"
    files: {}
- name: matcher-mcp
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "mcp__db__query", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/exact.sh"}]}, {"matcher": "mcp__db", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/server.sh"}]}, {"matcher": "mcp__db__.*", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/regex.sh"}]}, {"matcher": "mcp__db__*", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/glob.sh"}]}, {"matcher": "query", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/bare.sh"}]}, {"matcher": "my-db|mcp__db", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/hyphen.sh"}]}]}}
    .codex/hooks/exact.sh:
      text: |
        #!/bin/sh
        echo exact >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/server.sh:
      text: |
        #!/bin/sh
        echo server >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/regex.sh:
      text: |
        #!/bin/sh
        echo regex >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/glob.sh:
      text: |
        #!/bin/sh
        echo glob >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/bare.sh:
      text: |
        #!/bin/sh
        echo bare >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/hyphen.sh:
      text: |
        #!/bin/sh
        echo hyphen >> {{project}}/.hooks-run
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
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "exact glob hyphen regex"
    files: {}
- name: matcher-session-start
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/startup.sh"}]}, {"matcher": "resume", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/resume.sh"}]}]}}
    .codex/hooks/startup.sh:
      text: |
        #!/bin/sh
        echo startup >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/resume.sh:
      text: |
        #!/bin/sh
        echo resume >> {{project}}/.hooks-run
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^startup\n$
- name: matcher-ignored-on-prompt
  files:
    .codex/hooks.json: |
      {"hooks": {"UserPromptSubmit": [{"matcher": "nothing", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/nomatch.sh"}]}, {"matcher": "(", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/invalid.sh"}]}]}}
    .codex/hooks/nomatch.sh:
      text: |
        #!/bin/sh
        echo nomatch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/invalid.sh:
      text: |
        #!/bin/sh
        echo invalid >> {{project}}/.hooks-run
      executable: true
  prompt: Hello.
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "invalid nomatch"
    files: {}
- name: matcher-ignored-on-stop
  files:
    .codex/hooks.json: |
      {"hooks": {"Stop": [{"matcher": "nothing", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/nomatch.sh"}]}]}}
    .codex/hooks/nomatch.sh:
      text: |
        #!/bin/sh
        echo nomatch >> {{project}}/.hooks-run
      executable: true
  event: Stop
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^nomatch\n$
