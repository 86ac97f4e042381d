#!/bin/sh
# Gives each kind of answer, chosen by a word in the payload.
decide() {
    printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "%s", "permissionDecisionReason": "%s"%s}}\n' "$1" "$2" "$3"
}
payload=$(cat)
case $payload in
*'"Stop"'*'"stop_hook_active":true'*) ;;
*'"Stop"'*) echo '{"decision": "block", "reason": "run the tests first"}' ;;
*'"PostToolUse"'*) echo formatted >formatted.txt; echo 'it needs a title' >&2; exit 2 ;;
*'"UserPromptSubmit"'*) echo "in $CLAUDE_PROJECT_DIR and $HOME, at $(git rev-parse HEAD), on 2026-03-01T14:30:00Z" ;;
*'git push -f'*) echo "no force-push (run-$$)" >&2; exit 2 ;;
*'npm publish'*) decide ask 'a release' ;;
*'make later'*) decide defer 'not now' ;;
*'npm test'*) decide allow 'a test' ', "updatedInput": {"command": "npm run test:quick"}' ;;
*'make notice'*) echo '{"systemMessage": "noted"}' ;;
*'make crash'*) echo broken >&2; exit 1 ;;
esac
