# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: start-context-nested
  files:
    .claude/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "CLAUDE-NESTED"}}'
        exit 0
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: CLAUDE-NESTED
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: start-context-top-level
  files:
    .claude/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/b.sh"}, {"type": "command", "command": "{{project}}/hooks/c.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"additionalContext": "PASCAL-TOP"}'
        exit 0
      executable: true
    hooks/c.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo c >> "{{project}}/.hooks-run"
        printf '%s\n' PLAIN-TEXT
        exit 0
      executable: true
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"additionalContext": "CAMEL-TOP"}'
        exit 0
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - PASCAL-TOP
    - CAMEL-TOP
    - not: PLAIN-TEXT
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\nc\n$
- name: start-exit-2
  files:
    .claude/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
  event: SessionStart
  expect:
    verdict: neutral
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
