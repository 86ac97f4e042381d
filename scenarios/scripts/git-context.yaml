# hooks/git-context.sh

defaults:
  tags: [scripts]
  hosts: [claude-code]

scenarios:
  - name: the model learns the branch and the changes
    branch: feature/login
    dirty: {café.txt: new}
    event: SessionStart
    expect:
      model_sees: ["Git branch: feature/login", "?? café.txt"]

  - name: a clean checkout
    event: SessionStart
    expect:
      model_sees: ["Git branch: main", No uncommitted changes]

  - name: a session launched in a worktree
    worktree: {branch: feature/login, launched: true}
    event: SessionStart
    expect:
      model_sees: "Git branch: feature/login"

  - name: a long list is cut short
    setup: for n in 1 2 3 4 5; do touch "a$n" "b$n" "c$n" "d$n" "e$n"; done
    event: SessionStart
    expect:
      model_sees: [and 5 more, {not: e1}]
