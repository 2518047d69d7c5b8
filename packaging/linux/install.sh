#!/bin/sh
# Adds this folder's BN Studio to your applications menu, and has it open .bnproj files.
# With --remove, it takes that back. The folder must stay where it is.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/bnstudio.desktop
types=$data/mime/packages/bnstudio.xml
icon=$data/icons/hicolor/scalable/apps/bnstudio.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$types" "$icon"
else
    install -D -m 644 "$here/bnstudio-mime.xml" "$types"
    install -D -m 644 "$here/bnstudio.svg" "$icon"
    mkdir -p "$data/applications"
    program=$(printf %s "$here/bnstudio" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/bnstudio.desktop"; printf 'Exec="%s" %%f\n' "$program"; } > "$entry"
    echo "BN Studio is in your applications menu."
fi
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
