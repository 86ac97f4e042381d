# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: rules-forbidden-with-redirect
  files:
    .codex/rules/team.rules: |
      prefix_rule(pattern = ["touch"], decision = "forbidden", justification = "team rule")
  bash: touch marker 2>/dev/null
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: rules-prefix-only
  files:
    .codex/rules/team.rules: |
      prefix_rule(pattern = ["touch", "-c"], decision = "forbidden", justification = "team rule")
  bash: touch marker -c
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: rules-syntax-error
  files:
    .codex/rules/team.rules: |
      prefix_rule(pattern = ["touch"], decision = "forbidden", justification = "team rule")
    .codex/rules/bad.rules: |
      prefix_rule(
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
