#!/bin/sh
# SessionStart. Tells the model which branch it is on and what is uncommitted.

max_files=20

changes=$(git --no-optional-locks -c core.quotePath=false status --porcelain 2>/dev/null) || exit 0
branch=$(git symbolic-ref --quiet --short HEAD) || branch="none (detached HEAD)"
printf 'Git branch: %s\n' "$branch"

if [ -z "$changes" ]; then
    echo "No uncommitted changes."
    exit 0
fi
echo "Uncommitted changes:"
printf '%s\n' "$changes" |
    awk -v max="$max_files" 'NR <= max; END { if (NR > max) print "and " NR - max " more" }'
