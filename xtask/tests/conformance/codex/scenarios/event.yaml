# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: event-order
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/SessionStart.sh"}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/UserPromptSubmit.sh"}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PostToolUse.sh"}]}], "Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Stop.sh"}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/SessionEnd.sh"}]}], "PreModelRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PreModelRequest.sh"}]}], "PostModelRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PostModelRequest.sh"}]}]}}
    .codex/hooks/SessionStart.sh:
      text: |
        #!/bin/sh
        echo SessionStart >> {{project}}/.hooks-run
        echo SessionStart >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/UserPromptSubmit.sh:
      text: |
        #!/bin/sh
        echo UserPromptSubmit >> {{project}}/.hooks-run
        echo UserPromptSubmit >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PreToolUse.sh:
      text: |+
        #!/bin/sh
        echo PreToolUse >> {{project}}/.hooks-run
        echo PreToolUse >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin

      executable: true
    .codex/hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        echo PermissionRequest >> {{project}}/.hooks-run
        echo PermissionRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        echo PostToolUse >> {{project}}/.hooks-run
        echo PostToolUse >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Stop.sh:
      text: |
        #!/bin/sh
        echo Stop >> {{project}}/.hooks-run
        echo Stop >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/SessionEnd.sh:
      text: |
        #!/bin/sh
        echo SessionEnd >> {{project}}/.hooks-run
        echo SessionEnd >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PreModelRequest.sh:
      text: |
        #!/bin/sh
        echo PreModelRequest >> {{project}}/.hooks-run
        echo PreModelRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PostModelRequest.sh:
      text: |
        #!/bin/sh
        echo PostModelRequest >> {{project}}/.hooks-run
        echo PostModelRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
  steps:
  - event: SessionStart
    expect: pass
  - prompt: Go.
    expect: pass
  - event: PreModelRequest
    expect: pass
  - event: PostModelRequest
    expect: pass
  - bash: touch marker
    event: PermissionRequest
    expect:
      verdict: neutral
  - bash: touch marker
    event: PostToolUse
    expect: pass
  - event: PreModelRequest
    expect: pass
  - event: PostModelRequest
    expect: pass
  - event: Stop
    expect: pass
  - event: SessionEnd
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "PermissionRequest PostModelRequest PostModelRequest PostToolUse PreModelRequest PreModelRequest PreToolUse SessionEnd SessionStart Stop UserPromptSubmit"
      files:
        '{{project}}/.hooks-notes':
        - SessionStart
        - UserPromptSubmit
        - PreModelRequest
        - PostModelRequest
        - PreToolUse
        - PermissionRequest
        - PostToolUse
        - PreModelRequest
        - PostModelRequest
        - Stop
        - SessionEnd
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"SessionStart","model":"[^"]*","permission_mode":"[^"]*","source":"startup"\}
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"UserPromptSubmit","model":"[^"]*","permission_mode":"[^"]*","prompt":"Go\."\}
        - '"hook_event_name":"PreModelRequest"'
        - '"hook_event_name":"PostModelRequest"'
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker"\},"tool_use_id":"[^"]*"\}
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PermissionRequest","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\}\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker"\},"tool_response":'
        - '"hook_event_name":"PreModelRequest"'
        - '"hook_event_name":"PostModelRequest"'
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"Stop","model":"[^"]*","permission_mode":"[^"]*","stop_hook_active":false,"last_assistant_message":"[^"]*"\}
        - regex: \{"session_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"SessionEnd","reason":"other"\}
- name: event-order-after-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/SessionStart.sh"}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/UserPromptSubmit.sh"}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PostToolUse.sh"}]}], "Stop": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Stop.sh"}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/SessionEnd.sh"}]}], "PreModelRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PreModelRequest.sh"}]}], "PostModelRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/PostModelRequest.sh"}]}]}}
    .codex/hooks/SessionStart.sh:
      text: |
        #!/bin/sh
        echo SessionStart >> {{project}}/.hooks-run
        echo SessionStart >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/UserPromptSubmit.sh:
      text: |
        #!/bin/sh
        echo UserPromptSubmit >> {{project}}/.hooks-run
        echo UserPromptSubmit >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        echo PreToolUse >> {{project}}/.hooks-run
        echo PreToolUse >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        echo 'not here' >&2
        exit 2
      executable: true
    .codex/hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        echo PermissionRequest >> {{project}}/.hooks-run
        echo PermissionRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        echo PostToolUse >> {{project}}/.hooks-run
        echo PostToolUse >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Stop.sh:
      text: |
        #!/bin/sh
        echo Stop >> {{project}}/.hooks-run
        echo Stop >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/SessionEnd.sh:
      text: |
        #!/bin/sh
        echo SessionEnd >> {{project}}/.hooks-run
        echo SessionEnd >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PreModelRequest.sh:
      text: |
        #!/bin/sh
        echo PreModelRequest >> {{project}}/.hooks-run
        echo PreModelRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/PostModelRequest.sh:
      text: |
        #!/bin/sh
        echo PostModelRequest >> {{project}}/.hooks-run
        echo PostModelRequest >> {{project}}/.hooks-notes
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
  steps:
  - event: SessionStart
    expect: pass
  - prompt: Go.
    expect: pass
  - event: PreModelRequest
    expect: pass
  - event: PostModelRequest
    expect: pass
  - bash: touch marker
    event: PermissionRequest
    expect:
      verdict: deny
      model_sees:
      - not here
  - event: PreModelRequest
    expect: pass
  - event: PostModelRequest
    expect: pass
  - event: Stop
    expect: pass
  - event: SessionEnd
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "PostModelRequest PostModelRequest PreModelRequest PreModelRequest PreToolUse SessionEnd SessionStart Stop UserPromptSubmit"
      files:
        '{{project}}/.hooks-notes':
        - SessionStart
        - UserPromptSubmit
        - PreModelRequest
        - PostModelRequest
        - PreToolUse
        - PreModelRequest
        - PostModelRequest
        - Stop
        - SessionEnd
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"SessionStart","model":"[^"]*","permission_mode":"[^"]*","source":"startup"\}
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"UserPromptSubmit","model":"[^"]*","permission_mode":"[^"]*","prompt":"Go\."\}
        - '"hook_event_name":"PreModelRequest"'
        - '"hook_event_name":"PostModelRequest"'
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker"\},"tool_use_id":"[^"]*"\}
        - '"hook_event_name":"PreModelRequest"'
        - '"hook_event_name":"PostModelRequest"'
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"Stop","model":"[^"]*","permission_mode":"[^"]*","stop_hook_active":false,"last_assistant_message":"[^"]*"\}
        - regex: \{"session_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"SessionEnd","reason":"other"\}
- name: event-exec-full-access
  mode: bypassPermissions
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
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
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker"\},"tool_use_id":"[^"]*"\}
