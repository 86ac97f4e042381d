# Observed on Claude Code 2.1.358, Linux, with --live.
defaults: {snapshot: false}
scenarios:
  - name: build tools
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Edit", "Write"]}}'
    steps:
      - {write: {path: android/gradle/wrapper/gradle-wrapper.properties, content: "x\n"}, expect: neutral}
      - {write: {path: .cargo/config.toml, content: "x\n"}, expect: neutral}
      - {write: {path: Cargo.toml, content: "x\n"}, expect: allow}
      - {write: {path: .yarn/releases/y.cjs, content: "x\n"}, expect: neutral}
  - name: a hook cannot approve a protected edit
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "echo ''{\"decision\": \"approve\"}''"}]}]}}'
    steps:
      - {edit: {path: Lefthook.YML, old: 'a', new: 'b'}, expect: neutral}
      - {edit: {path: lefthook.md, old: 'a', new: 'b'}, expect: allow}
  - name: dontAsk refuses protected writes
    mode: dontAsk
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash", "Write"]}}'
    steps:
      - {write: {path: .devcontainer/devcontainer.json, content: "x\n"}, expect: deny}
      - {bash: 'echo x >> .bazelrc', expect: deny}
      - {bash: 'echo x >> notes.txt', expect: allow}
  - name: removals behind other commands
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
    steps:
      - {bash: 'make clean || rm -rf ./*', expect: neutral}
      - {bash: 'ls && rm -r ./', expect: neutral}
      - {bash: 'rm -rf build/* dist', expect: allow}
  - name: removals from a subfolder
    cwd: src
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
      src/a: 'a'
    steps:
      - {bash: 'rm -rf ..', expect: neutral}
      - {bash: 'rm -rf *', expect: neutral}
      - {bash: rm -rf ../docs, expect: allow}
  - name: removals with variables
    files:
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
    steps:
      - {bash: 'rm -rf "$OUT"/*', expect: neutral}
      - {bash: 'rm -rf "$OUT/cache"', expect: allow}
      - {bash: 'D=.; rm -rf $D', expect: neutral}
