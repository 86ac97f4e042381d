# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: timeout-native
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh", "timeoutSec": 1, "timeout": 60}, {"type": "command", "bash": "{{project}}/hooks/b.sh"}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        sleep 4
        exit 2
      executable: true
    hooks/b.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo b >> "{{project}}/.hooks-run"
        exit 0
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nb\n$
