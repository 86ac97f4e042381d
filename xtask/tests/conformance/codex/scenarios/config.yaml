# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: config-project-json
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: config-project-toml
  files:
    .codex/config.toml: |
      [[hooks.PreToolUse]]
      matcher = "Bash"

      [[hooks.PreToolUse.hooks]]
      type = "command"
      command = "{{project}}/.codex/hooks/guard.sh"
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: config-all-sources-add-up
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/pj.sh"}]}]}}
    .codex/config.toml: |
      [[hooks.PreToolUse]]
      matcher = "Bash"

      [[hooks.PreToolUse.hooks]]
      type = "command"
      command = "{{project}}/.codex/hooks/pt.sh"
    .codex/hooks/pj.sh:
      text: |
        #!/bin/sh
        echo pj >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/pt.sh:
      text: |
        #!/bin/sh
        echo pt >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/uj.sh:
      text: |
        #!/bin/sh
        echo uj >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/ut.sh:
      text: |
        #!/bin/sh
        echo ut >> {{project}}/.hooks-run
      executable: true
  home:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/uj.sh"}]}]}}
    .codex/config.toml: |
      [[hooks.PreToolUse]]
      matcher = "Bash"

      [[hooks.PreToolUse.hooks]]
      type = "command"
      command = "{{project}}/.codex/hooks/ut.sh"
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "pj pt uj ut"
    files: {}
- name: config-nested-folders
  cwd: src
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/root.sh"}]}]}}
    src/.codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/src.sh"}]}]}}
    src/deep/.codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/deep.sh"}]}]}}
    .codex/hooks/root.sh:
      text: |
        #!/bin/sh
        echo root >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/src.sh:
      text: |
        #!/bin/sh
        echo src >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/deep.sh:
      text: |
        #!/bin/sh
        echo deep >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "root src"
    files: {}
- name: config-feature-off-user
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  home:
    .codex/config.toml: |
      [features]
      hooks = false
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: config-linked-worktree
  worktree: wt
  setup: sed -i s/main.sh/branch.sh/ .codex/hooks.json
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/main.sh"}]}]}}
    .codex/hooks/main.sh:
      text: |
        #!/bin/sh
        echo main >> {{project}}/.hooks-run
        pwd >> {{project}}/.hooks-notes
      executable: true
    .codex/hooks/branch.sh:
      text: |
        #!/bin/sh
        echo branch >> {{project}}/.hooks-run
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^main\n$
      '{{project}}/.hooks-notes':
      - regex: /wt\n
- name: config-linked-worktree-own-file
  worktree: wt
  setup: 'echo ''{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}'' > .codex/hooks.json'
  files:
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not here
    files:
      '{{project}}/.hooks-run':
        absent: true
