#!/bin/sh
# Remove what install.sh added. Sessions, settings and models stay where they are.
set -eu
program=$HOME/.local/opt/mi-observer
command=$HOME/.local/bin/observer

if [ "$(readlink "$command")" = "$program/observer" ]; then
  rm "$command"
fi
rm -f "${XDG_DATA_HOME:-$HOME/.local/share}/applications/mi-observer.desktop"
rm -rf "$program"
echo "MI Observer is removed. Your sessions and models were kept."
