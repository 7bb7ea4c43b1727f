#!/bin/sh
# Installs Zouroboros in an environment of its own, reads your transcripts and runs the first cycle.
# It changes no agent's settings, no shell profile and no crontab.
set -eu
checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
. "$checkout/scripts/environment.sh"

case "${1:-}" in -h | --help)
    echo "Usage: $0 [PATH...]"
    echo "PATH is a transcript, a Markdown note or a folder of them. Default: Claude Code's and Codex's folders."
    exit
    ;;
esac

environment=${XDG_DATA_HOME:-$HOME/.local/share}/zouroboros/venv
program=$environment/bin/zouroboros
bin=$HOME/.local/bin

echo "Installing into $environment" >&2
make_environment "$environment" "$checkout"

mkdir -p "$bin"
if [ -e "$bin/zouroboros" ] && [ "$(readlink "$bin/zouroboros")" != "$program" ]; then
    advice="$bin/zouroboros is another program, and was left alone. Run this one as: $program"
else
    ln -sf "$program" "$bin/zouroboros"
    case ":$PATH:" in
    *":$bin:"*) advice="zouroboros is on your PATH." ;;
    *) advice="To put zouroboros on your PATH, add this to your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\"" ;;
    esac
fi

status=0
"$program" start "$@" || status=$?
printf '\n%s\nTo learn from new sessions later: zouroboros ingest && zouroboros cycle\n' "$advice" >&2
exit "$status"
