#!/bin/sh
# Runs the tests, after installing whatever is missing. Arguments go to pytest.
set -eu
PROJECT=$(cd "$(dirname "$0")/.." && pwd)
. "$PROJECT/scripts/setup.sh"
need_debian_packages $QT_PACKAGES
need_debian_packages chromium chromium-driver # apart, as not every relative of Debian has them
need_uv
cd "$PROJECT"
unset PYTHONDONTWRITEBYTECODE # or every command that a test starts compiles the source again
export OPENBLAS_NUM_THREADS=1 # the workers already fill the cores
exec uv run pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
