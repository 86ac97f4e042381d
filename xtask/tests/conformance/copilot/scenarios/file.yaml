# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: file-faults
  files:
    .github/hooks/good.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo good >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/no-version.json: |
      {"hooks": {"preToolUse": [{"type": "command", "bash": "echo no-version >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/version-2.json: |
      {"version": 2, "hooks": {"preToolUse": [{"type": "command", "bash": "echo version-2 >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/version-text.json: |
      {"version": "1", "hooks": {"preToolUse": [{"type": "command", "bash": "echo version-text >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/comment.json: |-
      // note
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo comment >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/trailing-comma.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo trailing-comma >> \"{{project}}/.hooks-run\""}]},}'
    .github/hooks/bom.json: "\uFEFF{\"version\": 1, \"hooks\": {\"preToolUse\": [{\"type\": \"command\", \"bash\": \"echo bom >> \\\"{{project}}/.hooks-run\\\"\"}]}}"
    .github/hooks/truncated.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo truncated >> \"{{project}}/.hooks-run\""}]}'
    .github/hooks/unknown-key.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo unknown-key >> \"{{project}}/.hooks-run\""}]}, "extra": 1}
    .github/hooks/no-outer-key.json: |
      {"preToolUse": [{"type": "command", "bash": "echo no-outer-key >> \"{{project}}/.hooks-run\""}]}
    .github/hooks/disabled.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo disabled >> \"{{project}}/.hooks-run\""}]}, "disableAllHooks": true}
    .github/hooks/unknown-event.json: |
      {"hooks": {"nope": [{"type": "command", "bash": "echo x >> \"{{project}}/.hooks-run\""}], "preToolUse": [{"type": "command", "bash": "echo unknown-event >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/event-not-list.json: |
      {"hooks": {"postToolUse": {"type": "command", "bash": "echo x >> \"{{project}}/.hooks-run\""}, "preToolUse": [{"type": "command", "bash": "echo event-not-list >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/nested-camel.json: |
      {"hooks": {"preToolUse": [{"matcher": "bash", "hooks": [{"type": "command", "command": "echo nested-camel >> \"{{project}}/.hooks-run\""}]}]}}
    .github/hooks/flat-pascal.json: |
      {"hooks": {"PreToolUse": [{"type": "command", "bash": "echo flat-pascal >> \"{{project}}/.hooks-run\"", "matcher": "Bash"}]}}
    .github/hooks/both-casings.json: |
      {"hooks": {"PreToolUse": [{"type": "command", "bash": "echo both-casings-pascal >> \"{{project}}/.hooks-run\""}], "preToolUse": [{"type": "command", "bash": "echo both-casings-camel >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/lower-case.json: |
      {"hooks": {"pretooluse": [{"type": "command", "bash": "echo lower-case >> \"{{project}}/.hooks-run\""}], "pre_tool_use": [{"type": "command", "bash": "echo snake-case >> \"{{project}}/.hooks-run\""}]}}
  steps:
  - bash: touch marker
    expect:
      verdict: pass
  - bash: touch marker
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^unknown-key\nunknown-event\nno-version\nnested-camel\ngood\nflat-pascal\nboth-casings-camel\nboth-casings-pascal\n$
- name: file-bad-entries
  files:
    .github/hooks/no-type.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "echo no-type >> \"{{project}}/.hooks-run\""}, {"type": "command", "bash": "echo beside-no-type >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/no-command.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command"}, {"type": "command", "bash": "echo beside-no-command >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/unknown-type.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "nope", "bash": "echo unknown-type >> \"{{project}}/.hooks-run\""}, {"type": "command", "bash": "echo beside-unknown-type >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/timeout-text.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo timeout-text >> \"{{project}}/.hooks-run\"", "timeoutSec": "5"}, {"type": "command", "bash": "echo beside-timeout-text >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/timeout-zero.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo timeout-zero >> \"{{project}}/.hooks-run\"", "timeoutSec": 0}, {"type": "command", "bash": "echo beside-timeout-zero >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/timeout-negative.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo timeout-negative >> \"{{project}}/.hooks-run\"", "timeoutSec": -1}, {"type": "command", "bash": "echo beside-timeout-negative >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/unknown-field.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo unknown-field >> \"{{project}}/.hooks-run\"", "extra": 1}, {"type": "command", "bash": "echo beside-unknown-field >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/bash-and-command.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo bash-wins >> \"{{project}}/.hooks-run\"", "command": "echo command-wins >> \"{{project}}/.hooks-run\""}, {"type": "command", "bash": "echo beside-bash-and-command >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/exec-and-bash.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo exec-and-bash >> \"{{project}}/.hooks-run\"", "exec": "true"}, {"type": "command", "bash": "echo beside-exec-and-bash >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/matcher-list.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo matcher-list >> \"{{project}}/.hooks-run\"", "matcher": ["bash"]}, {"type": "command", "bash": "echo beside-matcher-list >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/matcher-empty.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo matcher-empty >> \"{{project}}/.hooks-run\"", "matcher": ""}, {"type": "command", "bash": "echo beside-matcher-empty >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/matcher-null.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo matcher-null >> \"{{project}}/.hooks-run\"", "matcher": null}, {"type": "command", "bash": "echo beside-matcher-null >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/env-number.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo env-number >> \"{{project}}/.hooks-run\"", "env": {"A": 1}}, {"type": "command", "bash": "echo beside-env-number >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/text.json: |
      {"version": 1, "hooks": {"preToolUse": ["echo text >> \"{{project}}/.hooks-run\"", {"type": "command", "bash": "echo beside-text >> \"{{project}}/.hooks-run\""}]}}
    .github/hooks/group-bad-member.json: |
      {"version": 1, "hooks": {"preToolUse": [{"hooks": [{"type": "command"}, {"type": "command", "command": "echo group-member >> \"{{project}}/.hooks-run\""}]}, {"type": "command", "bash": "echo beside-group-bad-member >> \"{{project}}/.hooks-run\""}]}}
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^beside-unknown-type\nunknown-field\nbeside-unknown-field\nbeside-timeout-zero\nbeside-timeout-text\nbeside-timeout-negative\nbeside-text\nno-type\nbeside-no-type\nbeside-no-command\nbeside-matcher-null\nbeside-matcher-list\nbeside-matcher-empty\ngroup-member\nbeside-group-bad-member\nbeside-exec-and-bash\nbeside-env-number\nbash-wins\nbeside-bash-and-command\n$
- name: file-deny-in-broken-file
  files:
    .github/hooks/hooks.json: '{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/a.sh"}]}'
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: file-powershell-only
  files:
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "powershell": "echo a >> \"{{project}}/.hooks-run\""}]}}
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
