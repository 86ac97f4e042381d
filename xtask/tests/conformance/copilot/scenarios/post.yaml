# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: post-exit-2
  files:
    .claude/settings.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 2
      executable: true
  bash: echo output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: STDERR
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: post-decision-block
  files:
    .claude/settings.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "block", "reason": "REASON"}'
        exit 0
      executable: true
  bash: touch marker
  event: PostToolUse
  expect:
    verdict: feedback
    model_sees:
    - REASON
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: post-context-nested
  files:
    .claude/settings.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "CLAUDE-NESTED"}}'
        exit 0
      executable: true
  bash: echo output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: CLAUDE-NESTED
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: post-context-top-level
  files:
    .claude/settings.json: |
      {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/b.sh"}, {"type": "command", "command": "{{project}}/hooks/c.sh"}, {"type": "command", "command": "{{project}}/hooks/d.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"postToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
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
    hooks/d.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo d >> "{{project}}/.hooks-run"
        echo STDERR >&2
        exit 1
      executable: true
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"additionalContext": "CAMEL-TOP"}'
        exit 0
      executable: true
  bash: echo output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - not: STDERR
    - PASCAL-TOP
    - CAMEL-TOP
    - not: PLAIN-TEXT
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\nc\nd\n$
- name: post-modified-result
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"postToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"modifiedResult": {"resultType": "success", "textResultForLlm": "REPLACED"}}'
        exit 0
      executable: true
  bash: echo output
  event: PostToolUse
  expect:
    verdict: neutral
    model_sees:
    - REPLACED
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: post-failure-exit-2
  files:
    .claude/settings.json: |
      {"hooks": {"PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' STDOUT
        echo STDERR >&2
        exit 2
      executable: true
    missing.txt:
      absent: true
  read: missing.txt
  event: PostToolUseFailure
  expect:
    verdict: feedback
    model_sees:
    - STDERR
    - not: STDOUT
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
