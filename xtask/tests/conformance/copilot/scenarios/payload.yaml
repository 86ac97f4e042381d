# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: payload-bash
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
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
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolInput":\{"command":"touch marker"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Bash","tool_input":\{"command":"touch marker","description":"[^"]*"\}\}
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolInput":\{"command":"touch marker"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolArgs":\{"command":"touch marker","description":"[^"]*"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolArgs":\{"command":"touch marker","description":"[^"]*"\}\}
- name: payload-view
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - read: src/a.txt
    expect:
      verdict: pass
  - read: src/a.txt
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"/[^"]*/src/a\.txt"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"/[^"]*/src/a\.txt"\}\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"/[^"]*/src/a\.txt"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"/[^"]*/src/a\.txt"\}\}
- name: payload-create
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - write:
      path: new.txt
      content: |
        hello
    expect:
      verdict: pass
  - write:
      path: new.txt
      content: |
        hello
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/new\.txt","diff":"\\ndiff --git a/[^"]*/new\.txt b/[^"]*/new\.txt\\ncreate file mode 100644\\nindex 0000000\.\.0000000\\n--- a/dev/null\\n\+\+\+ b/[^"]*/new\.txt\\n@@ -1,0 \+1,1 @@\\n\+hello\\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Write","tool_input":\{"path":"/[^"]*/new\.txt","file_text":"hello\\n"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Write","tool_input":\{"path":"/[^"]*/new\.txt","file_text":"hello\\n"\}\}
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/new\.txt","diff":"\\ndiff --git a/[^"]*/new\.txt b/[^"]*/new\.txt\\ncreate file mode 100644\\nindex 0000000\.\.0000000\\n--- a/dev/null\\n\+\+\+ b/[^"]*/new\.txt\\n@@ -1,0 \+1,1 @@\\n\+hello\\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"create","toolArgs":\{"path":"/[^"]*/new\.txt","file_text":"hello\\n"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"create","toolArgs":\{"path":"/[^"]*/new\.txt","file_text":"hello\\n"\}\}
- name: payload-edit
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - edit:
      path: src/a.txt
      old: one
      new: uno
    expect:
      verdict: pass
  - edit:
      path: src/a.txt
      old: one
      new: uno
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/src/a\.txt","diff":"\\ndiff --git a/[^"]*/src/a\.txt b/[^"]*/src/a\.txt\\nindex 0000000\.\.0000000 100644\\n--- a/[^"]*/src/a\.txt\\n\+\+\+ b/[^"]*/src/a\.txt\\n@@ -1,3 \+1,3 @@\\n-one\\n\+uno\\n two\\n \\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":\{"path":"/[^"]*/src/a\.txt","old_str":"one","new_str":"uno"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":\{"path":"/[^"]*/src/a\.txt","old_str":"one","new_str":"uno"\}\}
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/src/a\.txt","diff":"\\ndiff --git a/[^"]*/src/a\.txt b/[^"]*/src/a\.txt\\nindex 0000000\.\.0000000 100644\\n--- a/[^"]*/src/a\.txt\\n\+\+\+ b/[^"]*/src/a\.txt\\n@@ -1,3 \+1,3 @@\\n-one\\n\+uno\\n two\\n \\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolArgs":\{"path":"/[^"]*/src/a\.txt","old_str":"one","new_str":"uno"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolArgs":\{"path":"/[^"]*/src/a\.txt","old_str":"one","new_str":"uno"\}\}
- name: payload-grep
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: grep
    input:
      pattern: one
      paths: src
    expect:
      verdict: pass
  - tool: grep
    input:
      pattern: one
      paths: src
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Grep","tool_input":\{"pattern":"one","paths":"src"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Grep","tool_input":\{"pattern":"one","paths":"src"\}\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"grep","toolArgs":\{"pattern":"one","paths":"src"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"grep","toolArgs":\{"pattern":"one","paths":"src"\}\}
- name: payload-glob
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: glob
    input:
      pattern: '*.txt'
      paths: src
    expect:
      verdict: pass
  - tool: glob
    input:
      pattern: '*.txt'
      paths: src
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Glob","tool_input":\{"pattern":"\*\.txt","paths":"src"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Glob","tool_input":\{"pattern":"\*\.txt","paths":"src"\}\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"glob","toolArgs":\{"pattern":"\*\.txt","paths":"src"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"glob","toolArgs":\{"pattern":"\*\.txt","paths":"src"\}\}
- name: payload-rg
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: rg
    input:
      pattern: one
      paths:
      - src
    expect:
      verdict: pass
  - tool: rg
    input:
      pattern: one
      paths:
      - src
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Grep","tool_input":\{"pattern":"one","paths":\["src"\]\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Grep","tool_input":\{"pattern":"one","paths":\["src"\]\}\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"rg","toolArgs":\{"pattern":"one","paths":\["src"\]\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"rg","toolArgs":\{"pattern":"one","paths":\["src"\]\}\}
- name: payload-apply-patch
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Update File: src/a.txt
        @@
        -one
        +uno
        *** End Patch
    expect:
      verdict: pass
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Update File: src/a.txt
        @@
        -one
        +uno
        *** End Patch
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/src/a\.txt","diff":"\\ndiff --git a/[^"]*/src/a\.txt b/[^"]*/src/a\.txt\\nindex 0000000\.\.0000000 100644\\n--- a/[^"]*/src/a\.txt\\n\+\+\+ b/[^"]*/src/a\.txt\\n@@ -1,3 \+1,3 @@\\n-one\\n\+uno\\n two\\n \\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":"\*\*\* Begin Patch\\n\*\*\* Update File: src/a\.txt\\n@@\\n-one\\n\+uno\\n\*\*\* End Patch\\n","tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: '\{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":"\*\*\* Begin Patch\\n\*\*\* Update File: src/a\.txt\\n@@\\n-one\\n\+uno\\n\*\*\* End Patch\\n"\}'
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/src/a\.txt","diff":"\\ndiff --git a/[^"]*/src/a\.txt b/[^"]*/src/a\.txt\\nindex 0000000\.\.0000000 100644\\n--- a/[^"]*/src/a\.txt\\n\+\+\+ b/[^"]*/src/a\.txt\\n@@ -1,3 \+1,3 @@\\n-one\\n\+uno\\n two\\n \\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"apply_patch","toolArgs":"\*\*\* Begin Patch\\n\*\*\* Update File: src/a\.txt\\n@@\\n-one\\n\+uno\\n\*\*\* End Patch\\n","toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"apply_patch","toolArgs":"\*\*\* Begin Patch\\n\*\*\* Update File: src/a\.txt\\n@@\\n-one\\n\+uno\\n\*\*\* End Patch\\n"\}'
- name: payload-apply-patch-add
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Add File: new.txt
        +hello
        *** End Patch
    expect:
      verdict: pass
  - tool: apply_patch
    input:
      command: |
        *** Begin Patch
        *** Add File: new.txt
        +hello
        *** End Patch
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/new\.txt","diff":"\\ndiff --git a/[^"]*/new\.txt b/[^"]*/new\.txt\\ncreate file mode 100644\\nindex 0000000\.\.0000000\\n--- a/dev/null\\n\+\+\+ b/[^"]*/new\.txt\\n@@ -1,0 \+1,2 @@\\n\+hello\\n\+\\n\\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n","tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: '\{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Edit","tool_input":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n"\}'
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"edit","toolInput":\{"file_path":"/[^"]*/new\.txt","diff":"\\ndiff --git a/[^"]*/new\.txt b/[^"]*/new\.txt\\ncreate file mode 100644\\nindex 0000000\.\.0000000\\n--- a/dev/null\\n\+\+\+ b/[^"]*/new\.txt\\n@@ -1,0 \+1,2 @@\\n\+hello\\n\+\\n\\n"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"apply_patch","toolArgs":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n","toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"apply_patch","toolArgs":"\*\*\* Begin Patch\\n\*\*\* Add File: new\.txt\\n\+hello\\n\*\*\* End Patch\\n"\}'
- name: payload-mcp
  files:
    db.py:
      text: |
        #!/usr/bin/env python3
        import json, sys
        for line in sys.stdin:
            m = json.loads(line)
            if "id" not in m:
                continue
            result = {
                "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"}},
                "tools/list": {"tools": [{"name": "query", "description": "Query", "inputSchema": {"type": "object", "properties": {"sql": {"type": "string"}}}}]},
                "tools/call": {"content": [{"type": "text", "text": "1 row"}]},
            }.get(m["method"])
            reply = {"result": result} if result else {"error": {"code": -32601, "message": "no such method"}}
            print(json.dumps({"jsonrpc": "2.0", "id": m["id"], **reply}), flush=True)
      executable: true
    .mcp.json: |
      {"mcpServers": {"db": {"command": "python3", "args": ["{{project}}/db.py"]}}}
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: db-query
    input:
      sql: select 1
    expect:
      verdict: pass
  - tool: db-query
    input:
      sql: select 1
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"db/query","toolInput":\{"sql":"select 1"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"db-query","tool_input":\{"sql":"select 1"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"db-query","tool_input":\{"sql":"select 1"\}\}
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"db/query","toolInput":\{"sql":"select 1"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"db-query","toolArgs":\{"sql":"select 1"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"db-query","toolArgs":\{"sql":"select 1"\}\}
- name: payload-view-relative
  files:
    src/a.txt: |
      one
      two
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - tool: view
    input:
      path: src/../src/a.txt
      view_range:
      - 1
      - 1
    expect:
      verdict: pass
  - tool: view
    input:
      path: src/../src/a.txt
      view_range:
      - 1
      - 1
    event: PostToolUse
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"src/\.\./src/a\.txt","view_range":\[1,1\]\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"src/\.\./src/a\.txt","view_range":\[1,1\]\}\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"src/\.\./src/a\.txt","view_range":\[1,1\]\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"src/\.\./src/a\.txt","view_range":\[1,1\]\}\}
- name: payload-view-missing
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    missing.txt:
      absent: true
    .captured/.keep: ''
  steps:
  - read: missing.txt
    expect:
      verdict: pass
  - read: missing.txt
    event: PostToolUseFailure
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-postToolUseFailure\nPostToolUseFailure\n$
        '{{project}}/.captured/PostToolUseFailure':
          regex: \{"hook_event_name":"PostToolUseFailure","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"/[^"]*/missing\.txt"\},"error":"Path does not exist"\}
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Read","tool_input":\{"path":"/[^"]*/missing\.txt"\}\}
        '{{project}}/.captured/native-postToolUseFailure':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"/[^"]*/missing\.txt"\},"error":"Path does not exist"\}
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"view","toolArgs":\{"path":"/[^"]*/missing\.txt"\}\}
- name: payload-bash-fails
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PreToolUse.sh"}]}], "PermissionRequest": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PermissionRequest.sh"}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUse.sh"}]}], "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/PostToolUseFailure.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-preToolUse.sh"}], "permissionRequest": [{"type": "command", "bash": "{{project}}/hooks/native-permissionRequest.sh"}], "postToolUse": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUse.sh"}], "postToolUseFailure": [{"type": "command", "bash": "{{project}}/hooks/native-postToolUseFailure.sh"}]}}
    hooks/PreToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PreToolUse"
        echo PreToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PermissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PermissionRequest"
        echo PermissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUse"
        echo PostToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/PostToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/PostToolUseFailure"
        echo PostToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-preToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-preToolUse"
        echo native-preToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-permissionRequest.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-permissionRequest"
        echo native-permissionRequest >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUse.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUse"
        echo native-postToolUse >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-postToolUseFailure.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-postToolUseFailure"
        echo native-postToolUseFailure >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - bash: cd {{project}} && false
    expect:
      verdict: pass
  - bash: cd {{project}} && false
    event: PostToolUseFailure
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-preToolUse\nPreToolUse\nnative-permissionRequest\nPermissionRequest\nnative-postToolUse\nPostToolUse\n$
        '{{project}}/.captured/PermissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolInput":\{"command":"false"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/PostToolUse':
          regex: '\{"hook_event_name":"PostToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Bash","tool_input":\{"command":"cd /[^"]* && false","description":"[^"]*"\},"tool_result":\{"result_type":"success","text_result_for_llm":'
        '{{project}}/.captured/PreToolUse':
          regex: \{"hook_event_name":"PreToolUse","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","tool_name":"Bash","tool_input":\{"command":"cd /[^"]* && false","description":"[^"]*"\}\}
        '{{project}}/.captured/native-permissionRequest':
          regex: \{"hookName":"permissionRequest","sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolInput":\{"command":"false"\},"permissionSuggestions":\[\]\}
        '{{project}}/.captured/native-postToolUse':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolArgs":\{"command":"cd /[^"]* && false","description":"[^"]*"\},"toolResult":\{"resultType":"success","textResultForLlm":'
        '{{project}}/.captured/native-preToolUse':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolArgs":\{"command":"cd /[^"]* && false","description":"[^"]*"\}\}
- name: payload-session
  files:
    .claude/settings.json: |
      {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/SessionStart.sh"}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/UserPromptSubmit.sh"}]}], "Stop": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/Stop.sh"}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/SessionEnd.sh"}]}], "Notification": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/Notification.sh"}]}]}}
    .github/hooks/hooks.json: |
      {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "{{project}}/hooks/native-sessionStart.sh"}], "userPromptSubmitted": [{"type": "command", "bash": "{{project}}/hooks/native-userPromptSubmitted.sh"}], "userPromptTransformed": [{"type": "command", "bash": "{{project}}/hooks/native-userPromptTransformed.sh"}], "agentStop": [{"type": "command", "bash": "{{project}}/hooks/native-agentStop.sh"}], "sessionEnd": [{"type": "command", "bash": "{{project}}/hooks/native-sessionEnd.sh"}]}}
    hooks/SessionStart.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/SessionStart"
        echo SessionStart >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/UserPromptSubmit.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/UserPromptSubmit"
        echo UserPromptSubmit >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/Stop.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/Stop"
        echo Stop >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/SessionEnd.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/SessionEnd"
        echo SessionEnd >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/Notification.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/Notification"
        echo Notification >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-sessionStart.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-sessionStart"
        echo native-sessionStart >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-userPromptSubmitted.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-userPromptSubmitted"
        echo native-userPromptSubmitted >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-userPromptTransformed.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-userPromptTransformed"
        echo native-userPromptTransformed >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-agentStop.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-agentStop"
        echo native-agentStop >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    hooks/native-sessionEnd.sh:
      text: |
        #!/bin/sh
        cat > "{{project}}/.captured/native-sessionEnd"
        echo native-sessionEnd >> "{{project}}/.hooks-run"
        exit 0
      executable: true
    .captured/.keep: ''
  steps:
  - event: SessionStart
    expect: pass
  - prompt: Hello.
    expect:
      verdict: neutral
  - event: userPromptTransformed
    payload:
      prompt: Hello.
    expect: pass
  - event: Stop
    expect: pass
  - event: SessionEnd
    expect:
      verdict: pass
      files:
        '{{project}}/.hooks-run':
          regex: ^native-sessionStart\nSessionStart\nnative-userPromptSubmitted\nUserPromptSubmit\nnative-userPromptTransformed\nnative-agentStop\nStop\nnative-sessionEnd\nSessionEnd\n$
        '{{project}}/.captured/SessionEnd':
          regex: \{"hook_event_name":"SessionEnd","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","reason":"complete"\}
        '{{project}}/.captured/SessionStart':
          regex: '\{"hook_event_name":"SessionStart","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","source":"new","initial_prompt":'
        '{{project}}/.captured/Stop':
          regex: \{"hook_event_name":"Stop","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","transcript_path":"[^"]*","stop_reason":"end_turn","stop_hook_active":false\}
        '{{project}}/.captured/UserPromptSubmit':
          regex: \{"hook_event_name":"UserPromptSubmit","session_id":"[0-9a-f-]+","timestamp":"[0-9T:.Z+-]+","cwd":"/[^"]*","prompt":"Hello\."\}
        '{{project}}/.captured/native-agentStop':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","transcriptPath":"/[^"]*/\.copilot/session-state/[0-9a-f-]+/events\.jsonl","stopReason":"end_turn","stop_hook_active":false\}
        '{{project}}/.captured/native-sessionEnd':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","reason":"complete"\}
        '{{project}}/.captured/native-sessionStart':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","source":"new","initialPrompt":'
        '{{project}}/.captured/native-userPromptSubmitted':
          regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","prompt":"Hello\."\}
        '{{project}}/.captured/native-userPromptTransformed':
          regex: '\{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","prompt":"Hello\.","transformedPrompt":'
