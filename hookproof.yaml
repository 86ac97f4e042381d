# hooks/hooks.json makes this repository a plugin. Its guard is built first and found on PATH.
prepare: cargo build -q --bin hookproof-guard --target-dir target
path: [target/debug]
# The hooks need nothing else of the repository.
only: [hooks]
