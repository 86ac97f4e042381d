# hooks/notify.sh. The stub writes the notification to a file.

defaults:
  tags: [scripts]
  hosts: [claude-code]
  stubs:
    notify-send: |
      #!/bin/sh
      echo "$2" > "$HOME/notification"

scenarios:
  - name: it counts changed and new files
    files: {app.txt: old}
    dirty: {app.txt: changed, notes/a.txt: new, notes/b.txt: new}
    event: Stop
    expect:
      verdict: pass
      files: {~/notification: 3 files changed}

  - name: a clean checkout has none
    event: Stop
    expect:
      verdict: pass
      check: grep -q ' 0 files changed' "$HOME/notification"

  - name: it counts in the worktree
    worktree: feature/login
    dirty: {login.txt: new}
    event: Stop
    expect:
      verdict: pass
      files: {~/notification: 1 file changed}
