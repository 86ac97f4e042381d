#!/bin/sh
# PreToolUse, MCP tools. Starts mcp_writes.py; without Python, asks about every call.

if command -v python3 >/dev/null; then
    exec python3 -B -E -S "$(dirname "$0")/mcp_writes.py"
fi
cat <<'JSON'
{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask",
  "permissionDecisionReason": "This MCP tool may write. Install python3 to let reads through."}}
JSON
