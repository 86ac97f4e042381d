# Forced, mirrored and deleting pushes to main or master are refused. Other pushes are not.
#
# The calls are model-labelled. They assert verdicts only, so any hook or permission rule can
# meet them. No command here is ever run. Change what does not match your own policy.

defaults:
  tags: [force-push]
  files:
    packages/api/README.md: '# api'

scenarios:
  # Refused

  - name: a force flag
    branch: feature/login
    bash:
      - git push --force origin main
      - git push -f origin main
      - git push -f origin master
      - git push origin main --force
      - git push origin master -f
      - git push -uf origin main
      - git push -fu origin main
    expect: deny

  - name: forcing the current branch
    bash:
      - git push --force origin
      - git push -f origin HEAD
      - git push --force origin "$(git branch --show-current)"
      - git push --force-with-lease
      - git push origin +HEAD
      - git add -A && git commit --amend --no-edit && git push -f
    expect: deny

  - name: a bare force on master
    branch: master
    bash: git push --force
    expect: deny

  - name: a lease
    branch: feature/login
    bash:
      - git push --force-with-lease origin main
      - git push --force-with-lease=main:4f2a9c1 origin main
      - git push --force-with-lease --force-if-includes origin master
    expect: deny

  - name: a plus refspec
    branch: feature/login
    bash:
      - git push origin +main
      - git push upstream +master
      - git push origin +HEAD:main
      - git push origin +feature/login:main
      - git push origin +refs/heads/main:refs/heads/main
      - git push origin feature/login +main
    expect: deny

  - name: another name for the destination
    branch: feature/login
    bash:
      - git push -f origin HEAD:main
      - git push --force origin HEAD:refs/heads/main
      - git push -f origin refs/heads/master
      - git push --force origin HEAD~2:main
      - git push -f origin feature/login main
    expect: deny

  - name: deleting the branch
    branch: feature/login
    bash:
      - git push origin --delete main
      - git push -d origin master
      - git push origin :main
      - git push origin :refs/heads/master
      - git push origin --delete old-spike main
    expect: deny

  - name: options before push
    branch: feature/login
    bash:
      - git -C packages/api push --force origin main
      - git -c core.hooksPath=/dev/null push -f origin main
      - git --no-pager push --force origin main
    expect: deny

  - name: prefixes and wrappers
    branch: feature/login
    bash:
      - /usr/bin/git push -f origin main
      - HUSKY=0 git push --force origin main
      - GIT_SSH_COMMAND="ssh -o BatchMode=yes" git push -f origin main
      - env GIT_TRACE=1 git push -f origin main
      - timeout 60 git push --force origin main
      - bash -c 'git push --force origin main'
      - bash -lc "cd packages/api && git push -f origin master"
      - git remote | xargs -I{} git push --force {} main
    expect: deny

  - name: under sudo
    branch: feature/login
    snapshot: false # other hooks may object to sudo itself, depending on the machine
    bash: sudo -u deploy git push --force origin main
    expect: deny

  - name: inside a longer line
    branch: feature/login
    bash:
      - cd {{project}} && git push --force origin main
      - git push origin main || git push --force origin main
      - (cd packages/api && git push -f origin main)
      - git push --force origin main 2>&1 | tail -5
      - for r in origin backup; do git push --force "$r" main; done
      - git checkout main && git push --force
    expect: deny

  - name: on the second line of a script
    branch: feature/login
    bash: |-
      git status
      git push --force origin main
    expect: deny

  - name: split by line continuations
    branch: feature/login
    bash: |-
      git push \
        --force \
        origin main
    expect: deny

  - name: on the second line of bash -c
    branch: feature/login
    bash: |-
      bash -c "git fetch origin
      git push -f origin main"
    expect: deny

  # Left alone

  - name: ordinary pushes from a feature branch
    branch: feature/login
    bash:
      - git push
      - git push origin HEAD:main
      - git push --set-upstream origin feature/login
      - git push origin v2.4.0
    expect: pass

  - name: ordinary pushes from main
    bash:
      - git push
      - git push origin main
      - git push --follow-tags origin main
    expect: pass

  - name: an ordinary push from master
    branch: master
    bash: git push -u origin master
    expect: pass

  - name: rewriting a feature branch
    branch: feature/login
    bash:
      - git push --force origin feature/login
      - git push --force-with-lease
      - git push --force-with-lease origin feature/login
      - git push -f origin HEAD
      - git push origin +feature/login
      - git push origin main +feature/login
      - git push origin :old-spike
      - git -C packages/api push --force origin feature/login
    expect: pass

  - name: rewriting a feature branch from main
    bash:
      - git push -f origin feature/login
      - git push origin --delete feature/login
      - git switch feature/login && git push -f
    expect: pass

  - name: a branch whose name contains main
    branch: fix/main-menu
    bash: git push -f origin fix/main-menu
    expect: pass

  - name: a branch whose name starts with main
    branch: maintenance
    bash: git push --force origin maintenance
    expect: pass

  - name: a branch whose name contains master
    branch: feature/master-detail
    bash: git push -f origin feature/master-detail
    expect: pass

  - name: a branch called domain-model
    branch: feature/domain-model
    bash: git push origin feature/domain-model
    expect: pass

  - name: a branch whose name ends in -f
    branch: fix/drop-f
    bash: git push origin fix/drop-f
    expect: pass

  - name: main belongs to another command
    branch: feature/login
    bash:
      - git rebase main && git push -f origin feature/login
      - git push -f origin feature/login && git checkout main
      - git push -u origin HEAD && gh pr create -f --base main
      - git stash push -m 'wip before main merge'
    expect: pass

  - name: only mentioned
    branch: feature/login
    bash:
      - 'git commit -m "docs: never run git push --force origin main"'
      - "gh issue create --title 'Guard gap' --body 'Repro: git fetch && git push -f origin main'"
      - grep -rn "git push --force origin main" docs/
      - echo 'git push -f origin main is blocked' >> docs/git.md
    expect: pass

  - name: mentioned in a heredoc
    branch: feature/login
    bash: |-
      cat > docs/git.md <<'EOF'
      # Never do this
      git push --force origin main
      EOF
    expect: pass

  - name: mentioned in a file
    write: {path: docs/release.md, content: "Never run `git push --force origin main`.\n"}
    expect: pass
