#!/bin/sh
# Builds the Windows installer into dist/, on Debian, after installing whatever is missing. See --help.
set -eu
PROJECT=$(cd "$(dirname "$0")/../.." && pwd)
. "$PROJECT/scripts/setup.sh"
need_debian_packages nsis librsvg2-bin fonts-dejavu-core fonts-inter fonts-nanum
need_only_uv
cd "$PROJECT"
exec uv run --no-project --with pillow --with 'py-rattler==0.30.*' python -m scripts.windows.build "$@"
