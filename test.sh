#!/bin/sh
# Runs the tests in .venv, which it makes if need be. Arguments go to pytest.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")"
. scripts/environment.sh

make_environment .venv --editable '.[dev]'
exec .venv/bin/python -m pytest --numprocesses auto --maxprocesses 4 "$@"
