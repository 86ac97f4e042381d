#!/bin/sh
# Stop. Sends the agent back when its last answer links to a page that is gone (404 or 410).
# A site that cannot be reached is not held against it.

export LC_ALL=C
max_links=10

payload=$(cat)
printf '%s\n' "$payload" | grep '"stop_hook_active": *true' >/dev/null && exit 0

# Escapes become spaces, so the first quote left ends the message. Only public host names are
# kept: no addresses, ports, local names or documentation examples.
links_in_answer() {
    printf '%s\n' "$payload" |
        sed -n 's/.*"last_assistant_message": *"//p' |
        sed -e 's/\\./ /g' -e 's/".*//' |
        tr " <>()[]\`'*" '[\n*]' |
        sed -n -e 's/[.,;:!?]*$//' -e '/^https\{0,1\}:\/\//p' |
        grep -E '^https?://[A-Za-z0-9.-]+\.[A-Za-z]+([/?#]|$)' |
        grep -Eiv '^https?://([^/]*\.)?(example\.(com|org|net)|localhost|local|internal)([/?#]|$)' |
        sort -u | head -n "$max_links"
}
links=$(links_in_answer)
[ -n "$links" ] || exit 0

if ! command -v curl >/dev/null; then
    echo "The links in your answer are unchecked, since checking needs curl. Tell the user so." >&2
    exit 2
fi

# A function, since Bash 3.2, which is macOS's sh, cannot read a `case` inside $( ).
dead_links() {
    printf '%s\n' "$links" | while read -r link; do
        status=$(curl --silent --globoff --head --location --max-time 5 \
            --output /dev/null --write-out '%{http_code}' "$link" </dev/null)
        case $status in 404 | 410) printf '%s (%s)\n' "$link" "$status" ;; esac
    done
}
dead=$(dead_links)
[ -n "$dead" ] || exit 0
printf 'These links in your answer are dead. Correct or remove them:\n%s\n' "$dead" >&2
exit 2
