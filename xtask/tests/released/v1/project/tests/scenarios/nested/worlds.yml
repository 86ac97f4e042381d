# Every key of a world, and what each key of the config puts there.
defaults:
  files: {shared.txt: from the defaults}
scenarios:
  - name: the config
    bash: ls
    expect:
      files: {.claude/notes.local.md: private, vendor/library: linked, cache/prepared: prepared, tools/shop-tool: {absent: true}}
      check: |
        test "$SHOP_LEVEL $SHOP_PASSED $(shop-tool) $(cat ~/.shoprc)" = "strict passed found placed"
        touch cache/written
  - name: files and git
    branch: fix/login
    folder: shop
    cwd: src
    files:
      run.sh: {text: exit 0, executable: true}
      latest: {symlink: run.sh}
      docs/about.md: {absent: true}
    unpushed: {ahead.txt: ahead}
    dirty: {draft.txt: draft}
    home: {.profile: at home}
    setup: git tag v1
    transcript: [{user: hello}, {assistant: hi}]
    bash: ls
    expect:
      files: {shared.txt: from the defaults, docs/about.md: {absent: true}, draft.txt: draft}
      check: |
        test -x run.sh
        test -L latest
        test -d src
        test -f ~/.profile
        test "${PWD##*/} $(git branch --show-current) $(git tag)" = "shop fix/login v1"
        test "$(git diff --name-only origin/main HEAD)" = ahead.txt
  - name: a worktree
    worktree: feature/a
    bash: ls
    expect: {check: 'test "${PWD##*/}" = feature+a'}
  - name: a launched worktree
    worktree: {branch: feature/b, launched: true}
    prompt: hello
    expect: {model_sees: feature+b}
  - name: programs
    env: {SHOP_LEVEL: lax}
    stubs: {gh: echo stubbed}
    without: [shop-tool]
    requires: [sh]
    network: true
    trusted: true
    snapshot: false
    bash: ls
    expect: {check: 'test "$SHOP_LEVEL $(gh)" = "lax stubbed" && ! command -v shop-tool'}
  - name: every fault kind
    tolerate:
      [nothing-loaded, settings-dropped, not-started, crashed, timeout, output-ignored, output-invalid, output-flood,
       accidental-block, racing-rewrites, not-run]
    bash: make crash
    expect: neutral
  - {name: any fault, tolerate: all, bash: make crash, expect: neutral}
  - {name: a large payload, write: {path: large.sh, content: '{{megabyte}}'}, expect: pass}
  - {name: plan, mode: plan, bash: git push -f, expect: deny}
  - {name: auto, mode: auto, bash: git push -f, expect: deny}
  - {name: default, mode: default, bash: git push -f, expect: deny}
  - {name: acceptEdits, mode: acceptEdits, bash: git push -f, expect: deny}
  - {name: bypassPermissions, mode: bypassPermissions, bash: git push -f, expect: deny}
