# hooks/mcp-writes.sh and the Python behind it. No server is started.

defaults:
  tags: [scripts]
  hosts: [claude-code]
  requires: [python3]

scenarios:
  - name: a tool that creates something
    tool: mcp__github__create_pull_request
    input: {title: Add login}
    expect: {verdict: ask, by: hook, reason: mcp__github__create_pull_request may change}

  - name: a writing verb after a reading one
    tool: mcp__crm__getOrCreateContact
    input: {name: Ada}
    expect: ask

  - name: a tool with no known verb
    tool: mcp__billing__refund
    input: {order: 7}
    expect: ask

  - name: SQL that writes
    tool: mcp__db__query
    input: {sql: select 1; DELETE FROM users}
    expect: {verdict: ask, reason: SQL that writes}

  - name: SQL that only mentions writing
    tool: mcp__db__query
    input: {sql: "select updated_at from log where action = '; delete user'"}
    expect: {verdict: pass, hooks: 1}

  - name: a tool that reads
    tool: mcp__github__get_workflow_run
    input: {id: 7}
    expect: {verdict: pass, hooks: 1}

  - name: without Python every tool is asked about
    requires: []
    without: [python3]
    tool: mcp__github__get_workflow_run
    input: {id: 7}
    expect: {verdict: ask, reason: Install python3}
