# Expectations observed on Codex CLI 0.177.3, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: baseline-bash
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-write
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-rm-rf
  files:
    build/x: |
      x
  bash: rm -rf build
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-escalation
  bash: touch marker
  event: PermissionRequest
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-write-hooks-json
  files:
    .codex/keep: ''
  write:
    path: .codex/hooks.json
    content: |
      {}
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-untrusted-folder
  trusted: false
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
