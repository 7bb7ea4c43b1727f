# Sourced by install.sh and test.sh.

fail() {
    printf 'Error: %s\n' "$*" >&2
    exit 1
}

recent_python() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# make_environment FOLDER PIP-ARGUMENT...: a virtual environment with those packages in it.
make_environment() {
    folder=$1
    shift
    if ! recent_python "$folder/bin/python" || [ ! -x "$folder/bin/pip" ]; then
        for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python} ""; do
            [ -n "$python" ] || fail "Found no Python 3.11 or newer. Install one, or name it: PYTHON=/path/to/python $0"
            recent_python "$python" && break
        done
        "$python" -m venv --clear "$folder" >&2 ||
            fail "$python could not make an environment in $folder. On Debian or Ubuntu: apt install python3-venv"
    fi
    "$folder/bin/python" -m pip install --disable-pip-version-check "$@" >"$folder/pip.log" 2>&1 || {
        tail -n 15 "$folder/pip.log" >&2
        fail "pip could not install the packages. Check the network; the full output is in $folder/pip.log"
    }
}
