#!/bin/sh
# Installs Neuronscope beside Colab's versions, in an environment that is thrown away afterwards. Fails if
# any of them is replaced; then runs the tests that need no window there. Arguments go to pytest instead.
set -eu
PROJECT=$(cd "$(dirname "$0")/.." && pwd)
. "$PROJECT/scripts/setup.sh"
need_debian_packages $QT_PACKAGES
need_uv
cd "$PROJECT"

# From pip-freeze.txt in github.com/googlecolab/backend-info. Colab's Python is 3.13.
COLAB="charset-normalizer==3.4.9 ipykernel==6.17.1 ipython==7.34.0 matplotlib==3.10.0 nbclient==0.10.4
numba==0.61.2 numpy==2.1.3 pandas==2.2.3 pillow==11.3.0 psutil==5.9.5 scikit-learn==1.6.1 scipy==1.16.3
threadpoolctl==3.7.0 tomlkit==0.14.0 tqdm==4.67.3"

place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
uv venv --quiet --python "${UV_PYTHON:->=3.11,<3.14}" "$place/colab"
export UV_PYTHON="$place/colab/bin/python"
uv pip install --quiet $COLAB
uv pip freeze --quiet >"$place/before"
uv pip install --quiet . --group dev
uv pip freeze --quiet >"$place/after"
if grep -vxFf "$place/after" "$place/before"; then
    echo "Installing Neuronscope replaced the packages above." >&2
    exit 1
fi
[ $# -gt 0 ] || set -- tests/engine tests/api tests/product/test_doctests.py
"$UV_PYTHON" -m pytest "$@"
