#!/bin/sh
# Install MI Observer for this user alone, or replace an older version. Sessions and models are not touched.
set -eu
here=$(dirname "$(readlink -f "$0")")
program=$HOME/.local/opt/mi-observer
command=$HOME/.local/bin/observer
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications

# Copied aside first, so that a full disk leaves the older version working.
mkdir -p "$HOME/.local/opt" "$HOME/.local/bin" "$menu"
rm -rf "$program.new"
trap 'rm -rf "$program.new"' EXIT
cp -R "$here/program" "$program.new"
rm -rf "$program"
mv "$program.new" "$program"

if [ ! -e "$command" ]; then
  ln -sf "$program/observer" "$command"
elif [ "$(readlink "$command")" != "$program/observer" ]; then
  echo "$command is another program, and was left alone. This one is $program/observer."
fi

cat >"$menu/mi-observer.desktop" <<ENTRY
[Desktop Entry]
Type=Application
Name=MI Observer
Comment=Motivational Interviewing feedback that runs on your own computer
Exec="$program/observer"
Icon=$program/_internal/icon.png
Terminal=false
Categories=Education;
StartupWMClass=observer
Actions=uninstall;

[Desktop Action uninstall]
Name=Uninstall (keeps your sessions)
Exec="$program/uninstall.sh"
ENTRY

done="MI Observer is installed. Open it from your applications menu."
echo "$done"
[ -t 1 ] || notify-send "$done" 2>/dev/null || true  # started from a file manager
