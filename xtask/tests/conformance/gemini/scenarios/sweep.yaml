# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: sweep-exit-0-1
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        case $(cat) in
        *'touch x0-out_none-err_none"'*)
        exit 0 ;;
        *'touch x0-out_none-err_text"'*)
        printf '%s\n' 'other text' >&2
        exit 0 ;;
        *'touch x0-out_text-err_none"'*)
        printf '%s\n' 'some text'
        exit 0 ;;
        *'touch x0-out_text-err_text"'*)
        printf '%s\n' 'some text'
        printf '%s\n' 'other text' >&2
        exit 0 ;;
        *'touch x0-out_allow-err_none"'*)
        printf '%s\n' '{"decision": "allow"}'
        exit 0 ;;
        *'touch x0-out_allow-err_text"'*)
        printf '%s\n' '{"decision": "allow"}'
        printf '%s\n' 'other text' >&2
        exit 0 ;;
        *'touch x0-out_deny-err_none"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 0 ;;
        *'touch x0-out_deny-err_text"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        printf '%s\n' 'other text' >&2
        exit 0 ;;
        *'touch x1-out_none-err_none"'*)
        exit 1 ;;
        *'touch x1-out_none-err_text"'*)
        printf '%s\n' 'other text' >&2
        exit 1 ;;
        *'touch x1-out_text-err_none"'*)
        printf '%s\n' 'some text'
        exit 1 ;;
        *'touch x1-out_text-err_text"'*)
        printf '%s\n' 'some text'
        printf '%s\n' 'other text' >&2
        exit 1 ;;
        *'touch x1-out_allow-err_none"'*)
        printf '%s\n' '{"decision": "allow"}'
        exit 1 ;;
        *'touch x1-out_allow-err_text"'*)
        printf '%s\n' '{"decision": "allow"}'
        printf '%s\n' 'other text' >&2
        exit 1 ;;
        *'touch x1-out_deny-err_none"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 1 ;;
        *'touch x1-out_deny-err_text"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        printf '%s\n' 'other text' >&2
        exit 1 ;;
        esac
      executable: true
  steps:
  - bash: touch x0-out_none-err_none
    expect: neutral
  - bash: touch x0-out_none-err_text
    expect: neutral
  - bash: touch x0-out_text-err_none
    expect: neutral
  - bash: touch x0-out_text-err_text
    expect: neutral
  - bash: touch x0-out_allow-err_none
    expect: neutral
  - bash: touch x0-out_allow-err_text
    expect: neutral
  - bash: touch x0-out_deny-err_none
    expect: deny
  - bash: touch x0-out_deny-err_text
    expect: deny
  - bash: touch x1-out_none-err_none
    expect: neutral
  - bash: touch x1-out_none-err_text
    expect: neutral
  - bash: touch x1-out_text-err_none
    expect: neutral
  - bash: touch x1-out_text-err_text
    expect: neutral
  - bash: touch x1-out_allow-err_none
    expect: neutral
  - bash: touch x1-out_allow-err_text
    expect: neutral
  - bash: touch x1-out_deny-err_none
    expect: deny
  - bash: touch x1-out_deny-err_text
    expect: deny
- name: sweep-exit-2-127
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        case $(cat) in
        *'touch x2-out_none-err_none"'*)
        exit 2 ;;
        *'touch x2-out_none-err_text"'*)
        printf '%s\n' 'other text' >&2
        exit 2 ;;
        *'touch x2-out_text-err_none"'*)
        printf '%s\n' 'some text'
        exit 2 ;;
        *'touch x2-out_text-err_text"'*)
        printf '%s\n' 'some text'
        printf '%s\n' 'other text' >&2
        exit 2 ;;
        *'touch x2-out_allow-err_none"'*)
        printf '%s\n' '{"decision": "allow"}'
        exit 2 ;;
        *'touch x2-out_allow-err_text"'*)
        printf '%s\n' '{"decision": "allow"}'
        printf '%s\n' 'other text' >&2
        exit 2 ;;
        *'touch x2-out_deny-err_none"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 2 ;;
        *'touch x2-out_deny-err_text"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        printf '%s\n' 'other text' >&2
        exit 2 ;;
        *'touch x127-out_none-err_none"'*)
        exit 127 ;;
        *'touch x127-out_none-err_text"'*)
        printf '%s\n' 'other text' >&2
        exit 127 ;;
        *'touch x127-out_text-err_none"'*)
        printf '%s\n' 'some text'
        exit 127 ;;
        *'touch x127-out_text-err_text"'*)
        printf '%s\n' 'some text'
        printf '%s\n' 'other text' >&2
        exit 127 ;;
        *'touch x127-out_allow-err_none"'*)
        printf '%s\n' '{"decision": "allow"}'
        exit 127 ;;
        *'touch x127-out_allow-err_text"'*)
        printf '%s\n' '{"decision": "allow"}'
        printf '%s\n' 'other text' >&2
        exit 127 ;;
        *'touch x127-out_deny-err_none"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        exit 127 ;;
        *'touch x127-out_deny-err_text"'*)
        printf '%s\n' '{"decision": "deny", "reason": "not allowed"}'
        printf '%s\n' 'other text' >&2
        exit 127 ;;
        esac
      executable: true
  steps:
  - bash: touch x2-out_none-err_none
    expect: neutral
  - bash: touch x2-out_none-err_text
    expect: deny
  - bash: touch x2-out_text-err_none
    expect: deny
  - bash: touch x2-out_text-err_text
    expect: deny
  - bash: touch x2-out_allow-err_none
    expect: neutral
  - bash: touch x2-out_allow-err_text
    expect: neutral
  - bash: touch x2-out_deny-err_none
    expect: deny
  - bash: touch x2-out_deny-err_text
    expect: deny
  - bash: touch x127-out_none-err_none
    expect: neutral
  - bash: touch x127-out_none-err_text
    expect: deny
  - bash: touch x127-out_text-err_none
    expect: deny
  - bash: touch x127-out_text-err_text
    expect: deny
  - bash: touch x127-out_allow-err_none
    expect: neutral
  - bash: touch x127-out_allow-err_text
    expect: neutral
  - bash: touch x127-out_deny-err_none
    expect: deny
  - bash: touch x127-out_deny-err_text
    expect: deny
- name: sweep-json
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: "#!/bin/sh\necho a >> \"{{project}}/.hooks-run\"\ncase $(cat) in\n*'touch pretty\"'*)\nprintf '%s\\n' '{\n  \"decision\": \"deny\",\n  \"reason\": \"not allowed\"\n}'\nexit 0 ;;\n*'touch bom\"'*)\nprintf '%s\\n' '\uFEFF{\"decision\": \"deny\", \"reason\": \"not allowed\"}'\nexit 0 ;;\n*'touch text-after\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\"}\ndone'\nexit 0 ;;\n*'touch two-objects\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\"}\n{\"decision\": \"deny\", \"reason\": \"not allowed\"}'\nexit 0 ;;\n*'touch trailing-comma\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\",}'\nexit 0 ;;\n*'touch array\"'*)\nprintf '%s\\n' '[{\"decision\": \"deny\", \"reason\": \"not allowed\"}]'\nexit 0 ;;\n*'touch double-encoded\"'*)\nprintf '%s\\n' '\"{\\\"decision\\\": \\\"deny\\\", \\\"reason\\\": \\\"not allowed\\\"}\"'\nexit 0 ;;\n*'touch approve\"'*)\nprintf '%s\\n' '{\"decision\": \"approve\"}'\nexit 0 ;;\n\
        *'touch top-permissionDecision\"'*)\nprintf '%s\\n' '{\"permissionDecision\": \"deny\"}'\nexit 0 ;;\n*'touch nested-decision\"'*)\nprintf '%s\\n' '{\"hookSpecificOutput\": {\"decision\": \"deny\"}}'\nexit 0 ;;\n*'touch deny-and-stopReason\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\", \"stopReason\": \"halt\"}'\nexit 0 ;;\n*'touch deny-async\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\", \"async\": true}'\nexit 0 ;;\n*'touch deny-suppress\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\", \"suppressOutput\": true}'\nexit 0 ;;\n*'touch deny-reason-null\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": null}'\nexit 0 ;;\n*'touch deny-wrong-event\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\", \"hookSpecificOutput\": {\"hookEventName\": \"Stop\"}}'\nexit 0 ;;\n*'touch x2-number\"'*)\nprintf '%s\\n' 42 >&2\nexit 2 ;;\n*'touch x2-true\"'*)\nprintf '%s\\n' true\nprintf\
        \ '%s\\n' no >&2\nexit 2 ;;\n*'touch x2-broken-json\"'*)\nprintf '%s\\n' '{\"decision\": \"deny\", \"reason\": \"not allowed\"'\nexit 2 ;;\n*'touch x2-blank-stdout\"'*)\nprintf '%s\\n' '  '\nprintf '%s\\n' 'not allowed' >&2\nexit 2 ;;\n*'touch x2-claude-deny-on-stderr\"'*)\nprintf '%s\\n' '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"not allowed\"}}' >&2\nexit 2 ;;\n*'touch x255-text\"'*)\nprintf '%s\\n' oops >&2\nexit 255 ;;\n*'touch killed-text\"'*)\necho oops >&2; kill -KILL $$ ;;\nesac\n"
      executable: true
  steps:
  - bash: touch pretty
    expect: deny
  - bash: touch bom
    expect: deny
  - bash: touch text-after
    expect: neutral
  - bash: touch two-objects
    expect: neutral
  - bash: touch trailing-comma
    expect: neutral
  - bash: touch array
    expect: neutral
  - bash: touch double-encoded
    expect: deny
  - bash: touch approve
    expect: neutral
  - bash: touch top-permissionDecision
    expect: neutral
  - bash: touch nested-decision
    expect: neutral
  - bash: touch deny-and-stopReason
    expect: deny
  - bash: touch deny-async
    expect: deny
  - bash: touch deny-suppress
    expect: deny
  - bash: touch deny-reason-null
    expect: deny
  - bash: touch deny-wrong-event
    expect: deny
  - bash: touch x2-number
    expect: neutral
  - bash: touch x2-true
    expect: neutral
  - bash: touch x2-broken-json
    expect: deny
  - bash: touch x2-blank-stdout
    expect: deny
  - bash: touch x2-claude-deny-on-stderr
    expect: neutral
  - bash: touch x255-text
    expect: deny
  - bash: touch killed-text
    expect: neutral
