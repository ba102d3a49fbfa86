# Sourced by the other scripts, which set PROJECT to the project's folder.
# Gets uv and, on Debian and its relatives, Qt's system libraries, where they are missing.

QT_PACKAGES="libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-xcb1 libxcb-cursor0
libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0
libxcb-xkb1 libxkbcommon-x11-0 fonts-dejavu-core fonts-inter fonts-nanum"

need_debian_packages() {
    command -v dpkg-query >/dev/null || return 0
    # A renamed package, such as libglib2.0-0t64, provides its old name.
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed' | tr ',' ' ')
    missing=""
    for package in "$@"; do
        case "$present" in *" $package "*) ;; *) missing="$missing $package" ;; esac
    done
    [ -n "$missing" ] || return 0
    echo "About to install with apt-get:$missing" >&2
    as_root=""
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq >&2 &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2 ||
        echo "That failed; going on without them. An administrator can run: apt-get install$missing" >&2
}

need_only_uv() {
    PATH="$PATH:$PROJECT/.tools/bin"
    if ! uv --version >/dev/null 2>&1; then
        echo "About to install uv with pip, into .tools/ in the project's folder" >&2
        python3 -m pip install --quiet --upgrade --target "$PROJECT/.tools" uv >&2
        PATH="$PROJECT/.tools/bin:$PATH"
    fi
}

need_uv() {
    need_only_uv
    if [ ! -d "$PROJECT/.venv" ]; then
        echo "About to install the Python packages of pyproject.toml, into .venv/ in the project's folder." >&2
        echo "That takes about a minute, once." >&2
        export UV_COMPILE_BYTECODE=1 # now, rather than behind a window that has yet to open
    fi
}
