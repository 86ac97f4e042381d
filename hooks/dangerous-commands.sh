#!/bin/sh
# PreToolUse, Bash. Starts dangerous_commands.py, but only for a call that mentions something
# it might refuse: starting Python costs many times more than this filter.

suspects='(sudo|doas|shred)[^a-z]|mkfs|mke2fs|of=|reset.*--h|(curl|wget).*\||[(`].*(curl|wget)'

payload=$(cat) || exit 2
printf '%s\n' "$payload" | LC_ALL=C grep -Ei "$suspects" >/dev/null
# Only 1 means "no match". If grep itself failed, Python decides.
[ $? -eq 1 ] && exit 0

if ! command -v python3 >/dev/null; then
    echo "Refused: this command needs a safety check that runs on Python 3." \
        "Ask the user to install python3, or to run the command." >&2
    exit 2
fi
printf '%s\n' "$payload" | python3 -B -E -S "$(dirname "$0")/dangerous_commands.py"
