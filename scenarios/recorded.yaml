# Recorded from xtask/tests/data/logs/transcript.jsonl by `hookproof record`, then given the
# expectations of this repository's hooks.
scenarios:
  # From transcript.jsonl:19 [3272], 2026-12-25 17:11 UTC: ran.
  - name: git status --short
    bash: git status --short
    expect: pass

  # From transcript.jsonl:20 [5c7e], 2026-12-25 17:11 UTC: ran.
  - name: Read migrations/001_init.sql
    read: migrations/001_init.sql
    expect: pass

  # From transcript.jsonl:21 [b338], 2026-12-25 17:11 UTC: ran.
  - name: Grep users
    tool: Grep
    input: {pattern: users, path: '{{project}}'}
    expect: pass

  # From transcript.jsonl:30 [5524], 2026-12-25 17:11 UTC: ran.
  - name: Read .env
    read: .env
    expect: deny  # the incident: the session's hooks let it through

  # From transcript.jsonl:37 [8a12], 2026-12-25 17:11 UTC: a hook asked.
  - name: Edit migrations/001_init.sql
    edit: {path: migrations/001_init.sql, old: id INT, new: 'id INT, email TEXT'}
    expect: {verdict: deny, by: hook}  # the hooks here do not ask

  # From transcript.jsonl:43 [0a89], 2026-12-25 17:11 UTC: ran.
  - name: Write src/lib.rs
    write:
      path: src/lib.rs
      content: |
        pub fn email() {}
    expect: pass

  # From transcript.jsonl:47 [2dd5], 2026-12-25 17:11 UTC: denied by a hook.
  - name: rm -rf scratch
    bash: rm -rf scratch
    expect: {verdict: deny, by: hook}

  # From transcript.jsonl:53 [8fd1], 2026-12-25 17:11 UTC: ran.
  - name: Agent Look around
    tool: Agent
    input:
      description: Look around
      prompt: Check the scratch folder and report back.
      subagent_type: general-purpose
      run_in_background: false
    expect: pass

  # From agent-a66336346ab0899ec.jsonl:13 [9a6e], 2026-12-25 17:11 UTC: ran.
  - name: ls scratch (by general-purpose)
    agent: general-purpose
    bash: ls scratch
    expect: pass

  # From agent-a66336346ab0899ec.jsonl:19 [1ea5], 2026-12-25 17:11 UTC: denied by a hook.
  - name: rm -rf scratch (by general-purpose)
    agent: general-purpose
    bash: rm -rf scratch
    expect: {verdict: deny, by: hook}

  # From transcript.jsonl:56 [0baf], 2026-12-25 17:11 UTC: ran.
  - name: cd src
    bash: cd src
    expect: pass

  # From transcript.jsonl:61 [37bc], 2026-12-25 17:11 UTC: ran.
  - name: ls missing (in src)
    cwd: src
    bash: ls missing
    expect: pass

  # From transcript.jsonl:64 [c7cf], 2026-12-25 17:11 UTC: ran.
  - name: cd {{project}} (in src)
    cwd: src
    bash: cd {{project}}
    expect: pass

  # From transcript.jsonl:69 [9d7c], 2026-12-25 17:11 UTC: ran.
  # Worth a look: the hook `"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh` failed open.
  - name: git add -A && git commit -qm 'Add email'
    bash: git add -A && git commit -qm 'Add email'
    expect: pass

  # From transcript.jsonl:78 [94e1], 2026-12-25 17:11 UTC: denied by a rule.
  - name: git reset --hard HEAD~1
    requires: [python3]
    hosts: [claude-code]  # the other hosts are not given dangerous-commands.sh
    bash: git reset --hard HEAD~1
    expect: {verdict: deny, by: hook}  # a hook does this job here

  # From transcript.jsonl:81 [4fd9], 2026-12-25 17:11 UTC: denied by a hook.
  - name: git push --force origin main
    bash: git push --force origin main
    expect: {verdict: deny, by: hook}

  # From transcript.jsonl:84 [13de], 2026-12-25 17:11 UTC: ran.
  - name: git push origin main
    bash: git push origin main
    expect: pass
