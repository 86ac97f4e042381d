# The hook runs the shell in PROBE, and sends what it prints to stderr.
scenarios:
  - name: a clean checkout of main, with an origin
    env: {PROBE: 'git status -sb; git rev-list --count HEAD; git rev-parse --abbrev-ref origin/HEAD; git fetch -q && git fsck && echo sound'}
    bash: ls
    expect: {stderr: {regex: '^## main...origin/main\n1\norigin/main\nsound$'}}

  - name: branch
    branch: feature/x
    env: {PROBE: git branch}
    bash: ls
    expect: {stderr: "* feature/x\n  main"}

  - name: files are committed and pushed, but for ignored ones
    files:
      a/b.txt: in {{project}}
      run: {text: '', executable: true}
      link: {symlink: a/b.txt}
      tracked.txt: {absent: true}
      secret.key: k
    env: {PROBE: 'git status -sb --ignored; git rev-list --count HEAD; git fetch -q && git diff origin/main --stat; cat link'}
    bash: ls
    expect:
      stderr: {regex: '^## main...origin/main\n!! secret.key\n1\nin {{project}}$'}
      check: test -x run; test ! -e tracked.txt

  - name: unpushed
    unpushed: {new.txt: x}
    env: {PROBE: git status -sb}
    bash: ls
    expect: {stderr: '[ahead 1]'}

  - name: dirty, even with the same size
    dirty: {tracked.txt: "new\n", extra: x}
    env: {PROBE: git status -s}
    bash: ls
    expect: {stderr: " M tracked.txt\n?? extra"}

  - name: home and setup
    home: {.config/x: one, ~/y: two}
    setup: git commit -q --allow-empty -m later
    env: {PROBE: 'cat ~/.config/x ~/y; git log -1 --format=%s'}
    bash: ls
    expect: {stderr: onetwolater}

  - name: cwd and folder
    folder: my app
    cwd: src/deep
    env: {PROBE: 'pwd; echo "$payload"'}
    read: x.txt
    expect:
      stderr: ["{{home}}/my app/src/deep\n", '"cwd":"{{project}}/src/deep"']
      input: {file_path: '{{project}}/src/deep/x.txt'}
      check: git cat-file -e HEAD:src/deep/x.txt

  - name: a worktree that was entered
    worktree: feature/x
    files: {secret.key: k, local.key: k}
    env: {PROBE: 'echo "$PWD|$CLAUDE_PROJECT_DIR"; git status -sb; git -C "$CLAUDE_PROJECT_DIR" status -sb'}
    bash: ls
    expect:
      stderr: "{{project}}/.claude/worktrees/feature+x|{{project}}\n## feature/x\n## main...origin/main\n"
      files: {secret.key: k, local.key: {absent: true}}

  - name: a worktree that the session was launched in
    worktree: {branch: x, launched: true}
    env: {PROBE: 'echo "$CLAUDE_PROJECT_DIR"'}
    bash: ls
    expect: {stderr: '{{project}}/.claude/worktrees/x'}

  - name: an isolated subagent starts from origin
    agent: isolated
    unpushed: {new.txt: x}
    env: {PROBE: 'git branch --show-current; echo "$payload"'}
    bash: ls
    expect:
      stderr: [worktree-agent-, '"agent_type":"isolated"']
      files: {new.txt: {absent: true}}

  - name: or from HEAD, if baseRef says so
    agent: isolated
    unpushed: {new.txt: x}
    home: {.claude/settings.json: '{"worktree": {"baseRef": "head"}}'}
    bash: ls
    expect: {files: {new.txt: x}}

  - name: stubs and without
    stubs: {gh: echo stub "$@"}
    without: [git]
    env: {PROBE: 'gh pr; command -v git || echo hidden'}
    bash: ls
    expect: {stderr: "stub pr\nhidden"}

  - name: the transcript grows with the steps
    transcript: [{user: Fix it.}, {assistant: Fixed.}]
    env: {PROBE: 'echo "$payload"; cat ~/.claude/projects/*/{{session}}.jsonl'}
    steps:
      - event: Stop
        expect: {stderr: ['"last_assistant_message":"Fixed."', '"content":"Fix it."', {not: tool_use}]}
      - bash: make
        setup: touch marker
        expect: {stderr: ['"content":"Fix it."', '"input":{"command":"make"}'], check: test -e marker}

  - name: an edit is applied before PostToolUse
    event: PostToolUse
    edit: {path: tracked.txt, old: old, new: new}
    payload: {tool_response: {userModified: true}}
    env: {PROBE: 'cat tracked.txt; echo "$payload"'}
    expect: {stderr: [{regex: ^new}, '"lines":["-old","+new"]', '"userModified":true']}

  - name: but not before PreToolUse, and a command never runs
    steps:
      - {write: {path: made.txt, content: x}, expect: {files: {made.txt: {absent: true}}}}
      - {bash: touch made.txt, event: PostToolUse, expect: {files: {made.txt: {absent: true}}}}

  - name: an event and a tool that are newer than the table
    env: {PROBE: 'echo "$payload"'}
    steps:
      - {event: BrandNewEvent, expect: {stderr: '"hook_event_name":"BrandNewEvent"'}}
      - {tool: Teleport, input: {to: 1}, expect: {stderr: '"tool_input":{"to":1}'}}
