# hooks/hooks.json makes this repository a plugin. Its guard is built first and found on PATH.
prepare: cargo build -q --bin hookproof-guard --target-dir target
path: [target/debug]
# The hooks need nothing else of the repository.
only: [hooks]
# The other hosts get the guard as a user-wide hook, with `--host NAME`.
place:
  ~/.codex/hooks.json: hooks/hosts/codex.json
  ~/.copilot/hooks/guard.json: hooks/hosts/copilot.json
  ~/.gemini/settings.json: hooks/hosts/gemini.json
waive:
  - kind: chain
    scenario: without Python a suspect command is refused
    reason: Without Python the hook refuses all that its filter suspects. A narrower filter would let a real reset past.
