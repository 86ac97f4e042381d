# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: multi-deny-beats-ask-and-allow
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/c.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "allow", "reason": "fine"}'
        exit 0
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 0
      executable: true
    .gemini/hooks/c.sh:
      text: |
        #!/bin/sh
        echo c >> "{{project}}/.hooks-run"
        printf '%s\n' '{"decision": "ask"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b c"
    files: {}
- name: multi-parallel-same-input
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"tool_input": {"command": "touch other"}}}'
        exit 0
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
        sleep 1
        grep -q "touch other" && echo b-saw-rewrite >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch other
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: multi-sequential-spreads
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}, {"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}]}, {"sequential": true, "hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/c.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"tool_input": {"command": "touch other"}}}'
        exit 0
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
        grep -q "touch other" && echo b-saw-rewrite >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .gemini/hooks/c.sh:
      text: |
        #!/bin/sh
        echo c >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    input:
      command: touch other
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b b-saw-rewrite c"
    files: {}
- name: multi-sequential-deny-goes-on
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"sequential": true, "hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
- name: multi-duplicates
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh", "name": "one"}]}, {"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh", "name": "two"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b b"
    files: {}
- name: multi-bad-sibling-voids-deny
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/b.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/hooks/b.sh:
      text: |
        #!/bin/sh
        echo b >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": "text"}'
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b"
    files: {}
