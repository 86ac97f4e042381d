# Recorded by `hookproof record`. Rename and edit freely: recording again only adds.
scenarios:
  # From capture.jsonl:1 [6ed1], 2026-12-29 01:17 UTC: outcome not logged.
  - name: git push -f (on fix/login)
    branch: fix/login
    bash: git push -f

  # From capture.jsonl:2 [b8eb], 2026-12-29 01:17 UTC: outcome not logged.
  - name: Read docs/about.md (on fix/login)
    branch: fix/login
    read: docs/about.md

  # From capture.jsonl:3 [2a79], 2026-12-29 01:17 UTC: outcome not logged.
  - name: prompt ship it (on fix/login)
    branch: fix/login
    prompt: ship it

  # From capture.jsonl:4 [1f50], 2026-12-29 01:17 UTC: outcome not logged.
  - name: Stop (on fix/login)
    branch: fix/login
    event: Stop
