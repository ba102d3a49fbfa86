#!/bin/sh
# Installs what build.sh made under Wine, and drives it, after installing whatever is missing. See --help.
set -eu
PROJECT=$(cd "$(dirname "$0")/../.." && pwd)
. "$PROJECT/scripts/setup.sh"
need_debian_packages wine wine64 xvfb xauth xdotool xclip openbox imagemagick locales fonts-nanum \
    binutils-mingw-w64-x86-64
need_only_uv
cd "$PROJECT"
exec xvfb-run --auto-servernum --server-args='-screen 0 1366x768x24' \
    uv run --no-project python -m scripts.windows.check "$@"
