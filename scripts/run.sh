#!/bin/sh
# Opens the window, after installing whatever is missing. Arguments go to neuronscope.
set -eu
PROJECT=$(cd "$(dirname "$0")/.." && pwd)
. "$PROJECT/scripts/setup.sh"
need_debian_packages $QT_PACKAGES
need_uv
exec uv run --project "$PROJECT" --no-dev neuronscope "$@"
