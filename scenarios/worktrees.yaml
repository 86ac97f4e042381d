# A call is judged in the checkout where it is made, which need not be $CLAUDE_PROJECT_DIR.

defaults:
  tags: [guard]

scenarios:
  - name: a feature worktree may force-push while the main checkout is on main
    worktree: feature/login
    bash: git push -f
    expect: pass

  - name: so may a session launched in it
    worktree: {branch: feature/login, launched: true}
    bash: git push -f
    expect: pass

  - name: a worktree on main may not, while the main checkout is on a feature
    branch: feature/login
    worktree: main
    bash: git push -f
    expect: {verdict: deny, reason: protected branch main}

  - name: nor may a session launched in it
    branch: feature/login
    worktree: {branch: main, launched: true}
    bash: git push -f
    expect: deny

  - name: reaching back into the main checkout
    worktree: feature/login
    bash:
      - git -C "{{project}}" push -f
      - cd "{{project}}" && git push -f
    expect: deny

  - name: paths are protected in a worktree too
    worktree: feature/login
    write: {path: migrations/002_orders.sql, content: "select 1;\n"}
    expect: deny

  - name: a worktree called migrations is not a migrations folder
    worktree: migrations
    write: {path: src/app.ts, content: "export {};\n"}
    expect: pass
