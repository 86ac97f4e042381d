# The same call gets another verdict as the repository changes between steps.

defaults:
  tags: [guard]
  requires: [git]

scenarios:
  - name: a bare force follows the branch
    branch: feature/login
    steps:
      - {bash: git push -f, expect: pass}
      - {setup: git checkout -q -B master, bash: git push -f, expect: deny}
      - {setup: git checkout -q feature/login, bash: git push -f, expect: pass}

  - name: a feature branch that is set to push to main
    branch: feature/login
    steps:
      - setup: git branch -q --set-upstream-to origin/main
        bash: git push -f
        expect: pass
      - setup: git config push.default upstream
        bash: git push -f
        expect: {verdict: deny, reason: protected branch main}

  - name: an alias is looked up
    steps:
      - {bash: git ship, expect: pass}
      - {setup: git config alias.ship 'push --force', bash: git ship, expect: deny}

  - name: a glob is matched against the files that exist
    steps:
      - {bash: sed -i s/int/bigint/ store/*/*.sql, expect: pass}
      - setup: mkdir -p store/migrations && touch store/migrations/001_init.sql
        bash: sed -i s/int/bigint/ store/*/*.sql
        expect: deny
