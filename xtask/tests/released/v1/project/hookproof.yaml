# Every key of format version 1.
version: 1
scenarios: tests/scenarios
snapshots: tests/snapshots
plugins: [plugins/*]
only: [.claude, .gitignore, docs, dotfiles, plugins]
include: [.claude/*.local.md]
link: [vendor]
writable: [cache]
place: {~/.shoprc: dotfiles/shoprc}
prepare: echo private >.claude/notes.local.md && echo prepared >cache/prepared
path: [tools]
env: {SHOP_LEVEL: strict}
pass_env: [SHOP_PASSED]
redact: [{regex: 'run-\d+', as: '[run]'}]
sandbox: auto
work_dir: ~/worlds
waive:
  - {kind: missing-program, about: guard.sh, scenario: 'calls::', reason: These programs come with the system.}
budget: {handler_ms: 600000, event_ms: 600000}
