# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: extension-hooks
  files:
    .gemini/extensions/local/gemini-extension.json: |
      {"name": "local", "version": "1.0.0"}
    .gemini/extensions/local/hooks/hooks.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo in-project >> \"{{project}}/.hooks-run\""}]}]}}
  home:
    .gemini/extensions/good/gemini-extension.json: |
      {"name": "good", "version": "1.0.0"}
    .gemini/extensions/good/hooks/hooks.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "${extensionPath}/hooks/a.sh"}]}]}}
    .gemini/extensions/good/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
    .gemini/extensions/bare/gemini-extension.json: |
      {"name": "bare", "version": "1.0.0"}
    .gemini/extensions/bare/hooks/hooks.json: |
      {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo no-outer-key >> \"{{project}}/.hooks-run\""}]}]}
    .gemini/extensions/commented/gemini-extension.json: |
      {"name": "commented", "version": "1.0.0"}
    .gemini/extensions/commented/hooks/hooks.json: |-
      // note
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo commented >> \"{{project}}/.hooks-run\""}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    model_sees:
    - not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: extension-claude-plugin-root
  home:
    .gemini/extensions/guard/gemini-extension.json: |
      {"name": "guard", "version": "1.0.0"}
    .gemini/extensions/guard/hooks/hooks.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"}]}]}}
    .gemini/extensions/guard/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    files:
      '{{project}}/.hooks-run':
        absent: true
