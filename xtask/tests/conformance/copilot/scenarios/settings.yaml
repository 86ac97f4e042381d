# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: settings-comment-comma
  files:
    .claude/settings.json: |-
      // note
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}]},}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
- name: settings-prompt-handler
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}], "Stop": [{"hooks": [{"type": "prompt", "prompt": "Is the work done?"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  steps:
  - bash: touch marker
    expect:
      verdict: pass
  - event: Stop
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^local\n$
- name: settings-agent-handler
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}], "Stop": [{"hooks": [{"type": "agent", "prompt": "Is the work done?"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  steps:
  - bash: touch marker
    expect:
      verdict: pass
  - event: Stop
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^local\n$
- name: settings-timeout-text
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}, {"type": "command", "command": "echo b >> \"{{project}}/.hooks-run\"", "timeout": "5"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
- name: settings-handler-fields
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo first >> \"{{project}}/.hooks-run\"", "statusMessage": "Checking", "once": true, "shell": "bash", "onFailure": "block", "asyncRewake": false, "timeout": 10}, {"type": "command", "command": "{{project}}/hooks/guard.sh"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^first\nguard\n$
- name: settings-empty-matcher
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
- name: settings-empty-matcher-on-others
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}], "SessionStart": [{"matcher": "", "hooks": [{"type": "command", "command": "echo SessionStart >> \"{{project}}/.hooks-run\""}]}], "UserPromptSubmit": [{"matcher": "", "hooks": [{"type": "command", "command": "echo UserPromptSubmit >> \"{{project}}/.hooks-run\""}]}], "SessionEnd": [{"matcher": "", "hooks": [{"type": "command", "command": "echo SessionEnd >> \"{{project}}/.hooks-run\""}]}], "SubagentStop": [{"matcher": "", "hooks": [{"type": "command", "command": "echo SubagentStop >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  steps:
  - event: SessionStart
    expect: pass
  - prompt: Go.
    expect: pass
  - bash: touch marker
    expect:
      verdict: deny
  - event: SessionEnd
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^SessionStart\nUserPromptSubmit\nguard\nSessionEnd\n$
- name: settings-empty-matcher-on-notification
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}], "Notification": [{"matcher": "", "hooks": [{"type": "command", "command": "echo note >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
- name: settings-empty-matcher-on-compact
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}], "PreCompact": [{"matcher": "", "hooks": [{"type": "command", "command": "echo compact >> \"{{project}}/.hooks-run\""}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
- name: settings-http-handler
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/hooks/guard.sh"}]}, {"matcher": "NoSuchTool", "hooks": [{"type": "http", "url": "http://127.0.0.1:9/hook"}]}]}}
    .claude/settings.local.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo local >> \"{{project}}/.hooks-run\""}]}]}}
    hooks/guard.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo guard >> "{{project}}/.hooks-run"
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        regex: ^local\n$
