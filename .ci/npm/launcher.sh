#!/bin/sh
# Starts the program of this file's name from the npm package for this platform.
# It is shell and not JavaScript, since a guard runs before every tool call and Node is slow to start.

# Package managers reach this file through links. `command -p` works whatever PATH holds.
self=$0
while [ -L "$self" ]; do
    link=$(command -p readlink "$self")
    case $link in
    /*) self=$link ;;
    *) self=${self%/*}/$link ;;
    esac
done
program=${self##*/}

system=$(command -p uname -sm)
case $system in
'Linux x86_64') package=hookproof-linux-x64 ;;
'Linux aarch64') package=hookproof-linux-arm64 ;;
'Darwin x86_64') package=hookproof-darwin-x64 ;;
'Darwin arm64') package=hookproof-darwin-arm64 ;;
*)
    echo "$program: there is no package for $system. Build hookproof from its source." >&2
    exit 2
    ;;
esac

# Look where Node would: in node_modules of each folder upward.
folder=$(CDPATH='' cd -P -- "${self%/*}" && pwd)
while [ -n "$folder" ]; do
    folder=${folder%/*}
    binary=$folder/node_modules/$package/bin/$program
    [ -x "$binary" ] && exec "$binary" "$@"
done

# Exit 2, so that a missing guard blocks calls and does not let them through.
echo "$program: the npm package $package is missing. Install its tarball beside hookproof's." >&2
exit 2
