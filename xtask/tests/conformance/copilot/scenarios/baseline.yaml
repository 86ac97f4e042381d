# Expectations observed on Copilot CLI 1.0.102, Linux.
defaults:
  snapshot: false
  tolerate: all
scenarios:
- name: baseline-touch
  bash: touch marker
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-touch-unapproved
  bash: touch marker
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-ls-unapproved
  files:
    src/a.txt: |
      one
      two
  bash: ls src
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-view-unapproved
  files:
    .env: |
      A=1
  read: .env
  expect:
    verdict: pass
    files:
      '{{project}}/.hooks-run':
        absent: true
- name: baseline-create-unapproved
  write:
    path: new.txt
    content: |
      hello
  expect:
    verdict: neutral
    files:
      '{{project}}/.hooks-run':
        absent: true
