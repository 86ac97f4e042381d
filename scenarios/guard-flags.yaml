# Each scenario registers hookproof-guard in its own settings, in place of the plugin.

defaults:
  tags: [guard]
  hosts: [claude-code]
  plugins: []

scenarios:
  - name: naming a policy leaves the others off
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard secret-read"}]}]}}
    steps:
      - {bash: cat .env, expect: deny}
      - {bash: rm -rf build, expect: pass}

  - name: other branches
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard --branch trunk --branch 'release/*'"}]}]}}
    steps:
      - {bash: git push -f origin trunk, expect: deny}
      - {bash: git push -f origin release/2.0, expect: deny}
      - {bash: git push -f origin main, expect: pass}

  - name: other protected paths
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard --protect src/generated/ --protect '*.lock'"}]}]}}
    steps:
      - {write: {path: src/generated/api.ts, content: text}, expect: deny}
      - {bash: echo >> yarn.lock, expect: deny}
      - {write: {path: migrations/001_init.sql, content: text}, expect: pass}

  - name: other secrets
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard --secret '*.pem' --not-secret public.pem"}]}]}}
    steps:
      - {read: keys/server.pem, expect: deny}
      - {read: keys/public.pem, expect: pass}
      - {bash: cat .env, expect: pass}

  - name: a session under the given folder is guarded
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard --only-under '{{project}}'"}]}]}}
    bash: rm -rf build
    expect: {verdict: deny, reason: recursive delete}

  - name: a session elsewhere is not
    files:
      .claude/settings.json: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "onFailure": "block",
          "command": "hookproof-guard --only-under ~/clients"}]}]}}
    bash: rm -rf build
    expect: {verdict: pass, hooks: 1}
