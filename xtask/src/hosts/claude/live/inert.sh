#!/bin/sh
# Stands in for Claude Code's shell. It never evaluates its arguments.
cues=${HOOKPROOF_LIVE_CUES:?}

# The line of a Bash call ends by saving the current folder. Other lines only probe the shell.
for line; do :; done
case $line in
*'pwd -P >| '*) ;;
*) exit 0 ;;
esac

: >"$cues/called"
if [ -f "$cues/move" ]; then
    saved=${line##*'pwd -P >| '}
    saved=${saved#\'}
    IFS= read -r folder <"$cues/move"
    printf '%s\n' "$folder" >"${saved%\'}"
fi
[ ! -f "$cues/fail" ]
