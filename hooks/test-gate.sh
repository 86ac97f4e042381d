#!/bin/sh
# Stop. Keeps the agent working while $TEST_GATE_COMMAND fails. Off until that is set.

[ -n "${TEST_GATE_COMMAND:-}" ] || exit 0

# The agent has been sent back once already. Holding it again could go on for ever.
LC_ALL=C grep '"stop_hook_active": *true' >/dev/null && exit 0

# The top of the checkout that the agent is in, which may be a worktree.
top=$PWD
while [ -n "$top" ] && [ ! -e "$top/.git" ]; do top=${top%/*}; done

output=$(cd "${top:-${CLAUDE_PROJECT_DIR:-.}}" && sh -c "$TEST_GATE_COMMAND" 2>&1) && exit 0

# Given as JSON, so that nothing in the tests' output can pass for an error of this hook.
printf 'The tests fail (%s). Fix them before you stop.\n%s\n' "$TEST_GATE_COMMAND" \
    "$(printf '%s\n' "$output" | tail -n 30)" |
    LC_ALL=C tr '\001-\011\013-\037' '[ *]' |
    LC_ALL=C sed -e 's/[\\"]/\\&/g' -e 's/$/\\n/' |
    LC_ALL=C tr -d '\n' |
    { printf '{"decision": "block", "reason": "' && cat && printf '"}\n'; }
