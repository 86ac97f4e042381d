#!/bin/sh
# Stop. Shows a desktop notification with the number of changed files. Never holds the agent up.

message="Finished"
if changes=$(git --no-optional-locks status --porcelain --untracked-files=all 2>/dev/null); then
    count=$(printf '%s' "$changes" | grep -c '')
    case $count in
    1) message="Finished: 1 file changed" ;;
    *) message="Finished: $count files changed" ;;
    esac
fi

if command -v notify-send; then
    notify-send "Claude Code" "$message"
elif command -v osascript; then
    osascript -e "display notification \"$message\" with title \"Claude Code\""
fi >/dev/null 2>&1
exit 0
