# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: dryrun-last-hook-denies
  plugins:
  - plugin
  - last
  files:
    .claude/settings.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "{{project}}/hooks/a.sh"}]}]}}
    hooks/a.sh:
      text: |
        #!/bin/sh
        cat >/dev/null
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": "touch other"}}}'
        exit 0
      executable: true
    plugin/.claude-plugin/plugin.json: |
      {"name": "zz-guard"}
    plugin/hooks/hooks.json: |
      {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo plugin >> \"{{project}}/.hooks-run\""}]}]}}
    last/plugin.json: |
      {"name": "last"}
    last/hooks.json: |
      {"version": 1, "hooks": {"preToolUse": [{"bash": "cat > {{project}}/.captured/last; echo last >> \"{{project}}/.hooks-run\"; echo '{\"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"DRY-RUN\"}'"}]}}
    .captured/.keep: ''
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        regex: ^a\nplugin\nlast\n$
      '{{project}}/.captured/last':
        regex: \{"sessionId":"[0-9a-f-]+","timestamp":[0-9]{13},"cwd":"/[^"]*","toolName":"bash","toolArgs":\{"command":"touch other"\}\}
