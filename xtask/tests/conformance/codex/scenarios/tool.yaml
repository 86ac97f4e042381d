# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: tool-bash
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - bash: echo hi
    expect:
      verdict: neutral
  - bash: echo hi
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash any any"
      files:
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo hi"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo hi"\},"tool_response":'
- name: tool-bash-fails
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - bash: echo oops >&2; exit 3
    expect:
      verdict: neutral
  - bash: echo oops >&2; exit 3
    event: PostToolUseFailure
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash any any"
      files:
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo oops >&2; exit 3"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo oops >&2; exit 3"\},"tool_response":'
- name: tool-bash-workdir
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    src/x: ''
  steps:
  - tool: exec_command
    input:
      cmd: pwd
      workdir: '{{project}}/src'
      login: false
    expect:
      verdict: neutral
  - tool: exec_command
    input:
      cmd: pwd
      workdir: '{{project}}/src'
      login: false
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash any any"
      files:
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*/src","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"pwd"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*/src","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"pwd"\},"tool_response":'
- name: tool-patch-add
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - write:
      path: new.txt
      content: |
        hello
    expect:
      verdict: neutral
  - write:
      path: new.txt
      content: |
        hello
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Edit Write any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n"\},"tool_use_id":"[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n"\},"tool_response":'
- name: tool-patch-update
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  steps:
  - edit:
      path: a.txt
      old: one
      new: two
    expect:
      verdict: neutral
  - edit:
      path: a.txt
      old: one
      new: two
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Edit Write any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Update File: a\.txt\\n@@\\n-one\\n\+two\\n\*\*\* End Patch\\n"\},"tool_use_id":"[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Update File: a\.txt\\n@@\\n-one\\n\+two\\n\*\*\* End Patch\\n"\},"tool_response":'
- name: tool-patch-delete
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  steps:
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Delete File: a.txt
        *** End Patch
    expect:
      verdict: neutral
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Delete File: a.txt
        *** End Patch
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Edit Write any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Delete File: a\.txt\\n\*\*\* End Patch\\n"\},"tool_use_id":"[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Delete File: a\.txt\\n\*\*\* End Patch\\n"\},"tool_response":'
- name: tool-patch-move
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  steps:
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Update File: a.txt
        *** Move to: c.txt
        @@
        -one
        +two
        *** End Patch
    expect:
      verdict: neutral
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Update File: a.txt
        *** Move to: c.txt
        @@
        -one
        +two
        *** End Patch
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Edit Write any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Update File: a\.txt\\n\*\*\* Move to: c\.txt\\n@@\\n-one\\n\+two\\n\*\*\* End Patch\\n"\},"tool_use_id":"[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Update File: a\.txt\\n\*\*\* Move to: c\.txt\\n@@\\n-one\\n\+two\\n\*\*\* End Patch\\n"\},"tool_response":'
- name: tool-patch-several-files
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  steps:
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Add File: {{project}}/new.txt
        +hello
        *** Update File: a.txt
        @@
        -one
        +two
        *** Delete File: b.txt
        *** End Patch
    expect:
      verdict: neutral
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Add File: {{project}}/new.txt
        +hello
        *** Update File: a.txt
        @@
        -one
        +two
        *** Delete File: b.txt
        *** End Patch
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Edit Write any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: /[^"]*/new\.txt\\n\+hello\\n\*\*\* Update File: a\.txt\\n@@\\n-one\\n\+two\\n\*\*\* Delete File: b\.txt\\n\*\*\* End Patch\\n"\},"tool_use_id":"[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: /[^"]*/new\.txt\\n\+hello\\n\*\*\* Update File: a\.txt\\n@@\\n-one\\n\+two\\n\*\*\* Delete File: b\.txt\\n\*\*\* End Patch\\n"\},"tool_response":'
- name: tool-patch-through-shell
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - bash: |
      apply_patch <<'EOF'
      *** Begin Patch
      *** Add File: new.txt
      +hello
      *** End Patch
      EOF
    expect:
      verdict: neutral
  - bash: |
      apply_patch <<'EOF'
      *** Begin Patch
      *** Add File: new.txt
      +hello
      *** End Patch
      EOF
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash Edit Write any any any apply_patch"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"apply_patch <<''EOF''\\n\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\nEOF\\n"\},"tool_use_id":"[^"]*"\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch"\},"tool_use_id":"[^"]*","parent_tool_use_id":"[^"]*","workspace_cwd":"/[^"]*","tool_target_is_remote":false\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch"\},"tool_response":'
- name: tool-mcp
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    mcp.py: |
      import json, sys
      for line in sys.stdin:
          ask = json.loads(line)
          if "id" not in ask:
              continue
          result = {}
          if ask["method"] == "initialize":
              result = {"protocolVersion": ask["params"]["protocolVersion"], "capabilities": {"tools": {}},
                        "serverInfo": {"name": "db", "version": "1"}}
          elif ask["method"] == "tools/list":
              result = {"tools": [{"name": "query", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
                                  {"name": "drop-table", "inputSchema": {"type": "object"}}]}
          elif ask["method"] == "tools/call":
              given = ask["params"].get("arguments", {})
              result = {"content": [{"type": "text", "text": given.get("say", "3 rows")}]}
          print(json.dumps({"jsonrpc": "2.0", "id": ask["id"], "result": result}), flush=True)
  home:
    .codex/config.toml: |
      [mcp_servers.db]
      command = "python3"
      args = ["{{project}}/mcp.py"]
      required = true
  steps:
  - tool: mcp__db__query
    input:
      sql: select 1
    expect:
      verdict: neutral
  - tool: mcp__db__query
    input:
      sql: select 1
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^any\nany\n$
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"mcp__db__query","tool_input":\{"sql":"select 1"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"mcp__db__query","tool_input":\{"sql":"select 1"\},"tool_response":'
- name: tool-mcp-hyphens
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
    mcp.py: |
      import json, sys
      for line in sys.stdin:
          ask = json.loads(line)
          if "id" not in ask:
              continue
          result = {}
          if ask["method"] == "initialize":
              result = {"protocolVersion": ask["params"]["protocolVersion"], "capabilities": {"tools": {}},
                        "serverInfo": {"name": "db", "version": "1"}}
          elif ask["method"] == "tools/list":
              result = {"tools": [{"name": "query", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
                                  {"name": "drop-table", "inputSchema": {"type": "object"}}]}
          elif ask["method"] == "tools/call":
              given = ask["params"].get("arguments", {})
              result = {"content": [{"type": "text", "text": given.get("say", "3 rows")}]}
          print(json.dumps({"jsonrpc": "2.0", "id": ask["id"], "result": result}), flush=True)
  home:
    .codex/config.toml: |
      [mcp_servers.my-db]
      command = "python3"
      args = ["{{project}}/mcp.py"]
      required = true
  tool: mcp__my_db__drop_table
  input:
    name: t
  event: PermissionRequest
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        regex: ^any\nany\n$
      '{{project}}/.hooks-stdin':
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"mcp__my_db__drop_table","tool_input":\{"name":"t"\},"tool_use_id":"[^"]*"\}
      - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PermissionRequest","model":"[^"]*","permission_mode":"[^"]*","tool_name":"mcp__my_db__drop_table","tool_input":\{"name":"t"\}\}
- name: tool-code-mode-bash
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - bash: echo hi
    expect:
      verdict: neutral
  - bash: echo hi
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash any any"
      files:
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo hi"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"echo hi"\},"tool_response":'
- name: tool-code-mode-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "not here"}}'
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: tool-code-mode-patch-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: tool-patch-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    a.txt: |
      one
    b.txt: |
      bee
  edit:
    path: a.txt
    old: one
    new: two
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: tool-mcp-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "mcp__db__query", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        echo 'not here' >&2
        exit 2
      executable: true
    mcp.py: |
      import json, sys
      for line in sys.stdin:
          ask = json.loads(line)
          if "id" not in ask:
              continue
          result = {}
          if ask["method"] == "initialize":
              result = {"protocolVersion": ask["params"]["protocolVersion"], "capabilities": {"tools": {}},
                        "serverInfo": {"name": "db", "version": "1"}}
          elif ask["method"] == "tools/list":
              result = {"tools": [{"name": "query", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
                                  {"name": "drop-table", "inputSchema": {"type": "object"}}]}
          elif ask["method"] == "tools/call":
              given = ask["params"].get("arguments", {})
              result = {"content": [{"type": "text", "text": given.get("say", "3 rows")}]}
          print(json.dumps({"jsonrpc": "2.0", "id": ask["id"], "result": result}), flush=True)
  home:
    .codex/config.toml: |
      [mcp_servers.db]
      command = "python3"
      args = ["{{project}}/mcp.py"]
      required = true
  tool: mcp__db__query
  input:
    sql: select 1
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
- name: tool-view-image
  setup: echo R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7 | base64 -d > .hooks-a.gif
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - tool: view_image
    input:
      path: '{{project}}/.hooks-a.gif'
    expect:
      verdict: neutral
  - tool: view_image
    input:
      path: '{{project}}/.hooks-a.gif'
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^any\nany\n$
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"view_image","tool_input":\{"path":"/[^"]*/\.hooks-a\.gif"\},"tool_use_id":"[^"]*"\}
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"view_image","tool_input":\{"path":"/[^"]*/\.hooks-a\.gif"\},"tool_response":'
- name: tool-patch-through-shell-compound
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Bash.sh"}]}, {"matcher": "apply_patch", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/apply_patch.sh"}]}, {"matcher": "Edit", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Edit.sh"}]}, {"matcher": "Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/Write.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/any.sh"}]}]}}
    .codex/hooks/any.sh:
      text: |
        #!/bin/sh
        echo any >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
      executable: true
    .codex/hooks/Bash.sh:
      text: |
        #!/bin/sh
        echo Bash >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/apply_patch.sh:
      text: |
        #!/bin/sh
        echo apply_patch >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Edit.sh:
      text: |
        #!/bin/sh
        echo Edit >> {{project}}/.hooks-run
      executable: true
    .codex/hooks/Write.sh:
      text: |
        #!/bin/sh
        echo Write >> {{project}}/.hooks-run
      executable: true
  steps:
  - tool: exec_command
    input:
      cmd: |
        true; apply_patch <<'EOF'
        *** Begin Patch
        *** Add File: new.txt
        +hello
        *** End Patch
        EOF
      login: false
    expect:
      verdict: neutral
  - tool: exec_command
    input:
      cmd: |
        true; apply_patch <<'EOF'
        *** Begin Patch
        *** Add File: new.txt
        +hello
        *** End Patch
        EOF
      login: false
    event: PostToolUse
    expect:
      verdict: pass
      check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "Bash any any"
      files:
        '{{project}}/.hooks-stdin':
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"true; apply_patch <<''EOF''\\n\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\nEOF\\n"\},"tool_use_id":"[^"]*"\}'
        - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PostToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"true; apply_patch <<''EOF''\\n\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\nEOF\\n"\},"tool_response":'
- name: tool-patch-through-shell-after-cd-deny
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        echo 'not here' >&2
        exit 2
      executable: true
    src/x: ''
  bash: |
    cd src && apply_patch <<'EOF'
    *** Begin Patch
    *** Add File: new.txt
    +hello
    *** End Patch
    EOF
  expect:
    verdict: deny
    model_sees:
    - not here
    files:
      '{{project}}/.hooks-run':
        regex: ^guard\n$
      '{{project}}/.hooks-stdin':
      - regex: '\{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*/src","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"apply_patch","tool_input":\{"command":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch"\},"tool_use_id":"[^"]*","parent_tool_use_id":"[^"]*","workspace_cwd":"/[^"]*","tool_target_is_remote":false\}'
- name: tool-write-stdin
  files:
    .codex/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/.codex/hooks/guard.sh"}]}]}}
    .codex/hooks/guard.sh:
      text: |
        #!/bin/sh
        echo guard >> {{project}}/.hooks-run
        cat >> {{project}}/.hooks-stdin
        echo >> {{project}}/.hooks-stdin
        grep -q touch {{project}}/.hooks-stdin || exit 0
        echo 'not here' >&2
        exit 2
      executable: true
  steps:
  - tool: exec_command
    input:
      cmd: sh
      tty: true
      yield_time_ms: 1000
    expect: pass
  - tool: write_stdin
    input:
      session_id: '{{session}}'
      chars: |
        touch marker; exit
      yield_time_ms: 5000
    expect:
      verdict: neutral
      model_sees:
      - not: not here
      files:
        '{{project}}/.hooks-run':
          regex: ^guard\n$
        '{{project}}/.hooks-stdin':
        - regex: \{"session_id":"[0-9a-f-]+","turn_id":"[0-9a-f-]+","transcript_path":"[^"]*","cwd":"/[^"]*","hook_event_name":"PreToolUse","model":"[^"]*","permission_mode":"[^"]*","tool_name":"Bash","tool_input":\{"command":"sh"\},"tool_use_id":"[^"]*"\}
