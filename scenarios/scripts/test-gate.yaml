# hooks/test-gate.sh. The project's "tests" pass once answer.txt holds 42.

defaults:
  tags: [scripts]
  hosts: [claude-code]
  env: {TEST_GATE_COMMAND: sh check.sh}
  files:
    answer.txt: "41\n"
    check.sh: |
      grep -qx 42 answer.txt || { printf 'FAILED:\t"answer" is not 42\n'; exit 1; }
  stubs:
    notify-send: "#!/bin/sh\n"

scenarios:
  - name: failing tests keep the agent working
    event: Stop
    expect:
      verdict: deny
      hook: test-gate
      model_sees: [The tests fail, '"answer" is not 42']

  - name: it lets go on the second stop
    steps:
      - {event: Stop, expect: deny}
      - {event: Stop, payload: {stop_hook_active: true}, expect: pass}

  - name: it lets go once the tests are fixed
    steps:
      - {event: Stop, expect: deny}
      - {setup: echo 42 > answer.txt, event: Stop, expect: pass}

  - name: an answer that quotes the flag does not open it
    event: Stop
    payload: {last_assistant_message: 'I set "stop_hook_active": true.'}
    expect: deny

  - name: the tests run at the top of the checkout
    cwd: packages/api
    dirty: {answer.txt: "42\n"}
    event: Stop
    expect: pass

  - name: a worktree is tested, not the main checkout
    worktree: feature/answer
    dirty: {answer.txt: "42\n"}
    event: Stop
    expect: pass

  - name: it is off without a command
    env: {TEST_GATE_COMMAND: ""}
    event: Stop
    expect: pass
