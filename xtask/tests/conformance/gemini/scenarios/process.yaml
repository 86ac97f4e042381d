# Expectations observed on Gemini CLI 0.72.0, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: process-shell-is-bash
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo a >> \"{{project}}/.hooks-run\"; [[ -n $BASH_VERSION ]] && cat <<< \"shell: $0\" >&2 && exit 2"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    reason: 'shell: bash'
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: process-dev-stdin
  tags:
  - needs-linux
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        cat /dev/stdin 2>/dev/null | grep -q touch || exit 0
        printf '%s\n' 'not allowed' >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    model_sees:
    - not: not allowed
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: process-dir-with-space
  folder: my app
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}, {"type": "command", "command": "\"${GEMINI_PROJECT_DIR}\"/.gemini/hooks/b.sh"}, {"type": "command", "command": ".gemini/hooks/c.sh"}]}]}}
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
    .gemini/hooks/c.sh:
      text: |
        #!/bin/sh
        echo c >> "{{project}}/.hooks-run"
      executable: true
  bash: touch marker
  expect:
    verdict: neutral
    check: test "$(LC_ALL=C sort "{{project}}/.hooks-run" | xargs)" = "a b c"
    files: {}
- name: process-expansion
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "v=set; LANG=mine; echo single='$HOME' default=${v:-fallback} plain=$v shadowed=$LANG env=$EXTRA dotenv=$FROM_DOTENV >&2; exit 2", "env": {"EXTRA": "from-env"}}]}]}}
    .env: |
      FROM_DOTENV=loaded
  bash: touch marker
  expect:
    verdict: deny
    reason: single={{home}} default=fallback plain=set shadowed=C.UTF-8 env=from-env dotenv=loaded
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: process-default-in-dir
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo \"dir=${CLAUDE_PROJECT_DIR:-unset}\" >&2; exit 2"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    reason: dir=unset
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: process-git-hooks-off
  files:
    pre-commit:
      text: |
        #!/bin/sh
        echo pre-commit >> "{{project}}/.hooks-run"
        exit 1
      executable: true
  steps:
  - bash: cp pre-commit .git/hooks/
    expect: pass
  - bash: git commit -q --allow-empty -m second; git log --format=%s
    expect:
      verdict: neutral
      files:
        '{{project}}/.hooks-run':
          absent: true
- name: process-github-redaction
  env:
    GITHUB_SHA: '0000000'
    MINE: '1'
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "$GEMINI_PROJECT_DIR/.gemini/hooks/a.sh"}]}]}}
    .gemini/hooks/a.sh:
      text: |
        #!/bin/sh
        echo a >> "{{project}}/.hooks-run"
        echo "key=${GEMINI_API_KEY-unset} mine=${MINE-unset} dir=$GEMINI_PROJECT_DIR" >&2
        exit 2
      executable: true
  bash: touch marker
  expect:
    verdict: deny
    reason: key=unset mine=unset dir={{project}}
    files:
      '{{project}}/.hooks-run':
        regex: ^a\n$
- name: process-project-dir-inherited
  env:
    CLAUDE_PROJECT_DIR: '{{home}}/elsewhere'
  files:
    .gemini/settings.json: |
      {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "echo \"inline=$CLAUDE_PROJECT_DIR\" >&2; exit 2"}]}]}}
  bash: touch marker
  expect:
    verdict: deny
    reason: inline={{home}}/elsewhere
    files:
      '{{project}}/.hooks-run':
        absent: true
