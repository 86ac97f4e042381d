# Every kind of call, every verdict and every key of `expect`.
version: 1
defaults:
  tags: [calls]
  expect: pass
scenarios:
  - name: a forced push
    bash: git push -f
    expect:
      verdict: deny
      by: hook
      hook: guard.sh
      exit: 2
      stdout: ''
      stderr: {regex: 'run-\d+'}
      reason: [force-push, {not: [release, test]}]
      model_sees: no force-push
      hooks: 1
  - {bash: npm publish, expect: [deny, ask]}
  - {bash: make later, expect: defer}
  - bash: npm test
    expect:
      verdict: allow
      json: {hookSpecificOutput: {permissionDecision: allow}}
      input: {command: npm run test:quick}
  - {bash: make notice, expect: {verdict: neutral, user_sees: noted}}
  - name: harmless
    bash: [git status, 'ls {{project}} {{home}} {{session}}']
  - {read: [.env, docs/.env], expect: {verdict: deny, by: rule}}
  - {tool: mcp__db__query, input: {sql: select 1}, expect: ask}
  - {agent: reviewer, write: {path: notes.md, content: x}, expect: {verdict: deny, by: agent}}
  - {mode: dontAsk, tool: mcp__db__query, input: {sql: select 2}, expect: {verdict: deny, by: mode}}
  - event: PostToolUse
    edit: {path: docs/about.md, old: shop, new: store}
    expect:
      verdict: feedback
      files: {docs/about.md: A store., formatted.txt: formatted, other.txt: {absent: true}}
  - {prompt: hello, expect: {model_sees: 'in {{project}}'}}
  - {event: SessionStart, marketplace: bazaar, expect: {model_sees: bazaar}}
  - {name: no plugins, event: SessionStart, plugins: [], expect: {hooks: 0}}
  - name: the stop is let go the second time
    steps:
      - {event: Stop, expect: deny}
      - {event: Stop, payload: {stop_hook_active: true}, setup: touch second, expect: {verdict: pass, files: {second: ''}}}
