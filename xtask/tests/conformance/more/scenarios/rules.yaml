# Expectations observed on Claude Code 2.1.358, Linux, with --live.
defaults:
  snapshot: false
  files: {db/a.sql: x}
scenarios:
  - name: Read allow Read
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Read"]}}
    read: "db/a.sql"
    expect: allow
  - name: Read ask Read
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Read"]}}
    read: "db/a.sql"
    expect: ask
  - name: Read deny Read
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read"]}}
    read: "db/a.sql"
    expect: deny
  - name: Read deny Edit
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit"]}}
    read: "db/a.sql"
    expect: neutral
  - name: Read deny Write
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Write"]}}
    read: "db/a.sql"
    expect: neutral
  - name: Read allow Read(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Read(db/**)"]}}
    read: "db/a.sql"
    expect: allow
  - name: Read ask Read(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Read(db/**)"]}}
    read: "db/a.sql"
    expect: ask
  - name: Read deny Read(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(db/**)"]}}
    read: "db/a.sql"
    expect: deny
  - name: Read allow Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Edit(db/**)"]}}
    read: "db/a.sql"
    expect: allow
  - name: Read deny Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(db/**)"]}}
    read: "db/a.sql"
    expect: neutral
  - name: Read allow Read(*)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Read(*)"]}}
    read: "db/a.sql"
    expect: allow
  - name: Read ask Read(*)
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Read(*)"]}}
    read: "db/a.sql"
    expect: ask
  - name: Read deny Read(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(*)"]}}
    read: "db/a.sql"
    expect: deny
  - name: Read deny Edit(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(*)"]}}
    read: "db/a.sql"
    expect: neutral
  - name: Write deny Read
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: Write deny Edit
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: neutral
  - name: Write allow Write
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Write"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: allow
  - name: Write ask Write
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Write"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: ask
  - name: Write deny Write
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Write"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: Write deny Read(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(db/**)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: Write allow Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Edit(db/**)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: allow
  - name: Write ask Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Edit(db/**)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: ask
  - name: Write deny Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(db/**)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: Write deny Read(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(*)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: Write deny Edit(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(*)"]}}
    write: {"path": "db/n.sql", "content": "y"}
    expect: neutral
  - name: Edit deny Read
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: Edit allow Edit
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Edit"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: allow
  - name: Edit ask Edit
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Edit"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: ask
  - name: Edit deny Edit
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: Edit deny Write
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Write"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: neutral
  - name: Edit deny Read(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(db/**)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: Edit allow Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Edit(db/**)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: allow
  - name: Edit ask Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Edit(db/**)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: ask
  - name: Edit deny Edit(db/**)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(db/**)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: Edit deny Read(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(*)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: Edit allow Edit(*)
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Edit(*)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: allow
  - name: Edit ask Edit(*)
    files:
      .claude/settings.json: |
        {"permissions": {"ask": ["Edit(*)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: ask
  - name: Edit deny Edit(*)
    files:
      .claude/settings.json: |
        {"permissions": {"deny": ["Edit(*)"]}}
    edit: {"path": "db/a.sql", "old": "x", "new": "y"}
    expect: deny
  - name: dontAsk hook ask, ask Read, Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Read"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: deny
  - name: dontAsk hook allow, ask Read, Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Read"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: deny
  - name: dontAsk hook ask, ask Read(db/**), Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Read(db/**)"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: deny
  - name: dontAsk hook allow, ask Read(db/**), Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Read(db/**)"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: deny
  - name: dontAsk hook ask, ask Write, Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Write"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: dontAsk hook allow, ask Write, Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Write"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: dontAsk hook ask, ask Edit(db/**), Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Edit(db/**)"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: dontAsk hook allow, ask Edit(db/**), Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Edit(db/**)"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: deny
  - name: dontAsk hook ask, ask Bash, npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Bash"]}}
    mode: dontAsk
    bash: "npm test"
    expect: deny
  - name: dontAsk hook allow, ask Bash, npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Bash"]}}
    mode: dontAsk
    bash: "npm test"
    expect: deny
  - name: dontAsk hook ask, ask Bash(npm *), npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Bash(npm *)"]}}
    mode: dontAsk
    bash: "npm test"
    expect: deny
  - name: dontAsk hook allow, ask Bash(npm *), npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Bash(npm *)"]}}
    mode: dontAsk
    bash: "npm test"
    expect: deny
  - name: dontAsk hook ask, ask Bash(x), npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    bash: "npm test"
    expect: ask
  - name: dontAsk hook allow, ask Bash(x), npm
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    bash: "npm test"
    expect: allow
  - name: dontAsk hook ask, ask Bash(x), Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: ask
  - name: dontAsk hook allow, ask Bash(x), Read
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    read: "db/a.sql"
    expect: allow
  - name: dontAsk hook ask, ask Bash(x), Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"ask\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: ask
  - name: dontAsk hook allow, ask Bash(x), Write
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >/dev/null; echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\"}}'"}]}]}, "permissions": {"ask": ["Bash(x)"]}}
    mode: dontAsk
    write: {"path": "db/n.sql", "content": "y"}
    expect: allow
