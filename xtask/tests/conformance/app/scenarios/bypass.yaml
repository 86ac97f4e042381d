# Observed on Claude Code 2.1.358, Linux, headless, as an ordinary user.
defaults: {snapshot: false}
scenarios:
  - name: 'bypassPermissions approves all but rules, hooks and critical removals'
    mode: bypassPermissions
    files:
      .claude/settings.json: '{"permissions": {"ask": ["Bash(mkdir *)"], "deny": ["Bash(pwd)", "Bash(make * | sh)"]}, "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2", "if": "Bash(id)"}]}]}}'
    steps:
      - {bash: git push -f, expect: allow}
      - {write: {path: .envrc, content: 'x'}, expect: allow}
      - {bash: 'echo a > .envrc', expect: allow}
      - {bash: 'rm -rf .', expect: neutral}
      - {bash: mkdir a, expect: ask}
      - {bash: pwd, expect: deny}
      - {bash: sh -c pwd, expect: allow}
      - {bash: id, expect: deny}
      - {bash: 'make a | sh', expect: deny}
  - name: a project cannot make it the default
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Read"], "defaultMode": "bypassPermissions"}}'
    steps:
      - {write: {path: 'a', content: 'x'}, expect: neutral}
  - name: the user can
    home:
      .claude/settings.json: '{"permissions": {"allow": ["Read"], "defaultMode": "bypassPermissions"}}'
    steps:
      - {write: {path: 'a', content: 'x'}, expect: allow}
