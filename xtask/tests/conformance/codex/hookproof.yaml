# Expectations in scenarios/ were observed on the real Codex CLI 0.177.3.
hosts: [codex]
