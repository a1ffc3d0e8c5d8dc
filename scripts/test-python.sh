#!/usr/bin/env bash
# Lints and tests the Python package, and installs it outside the checkout from a wheel, an sdist
# and a git URL. The last of these tests what is committed. With micromamba, it also tests the
# oldest Python and a free-threaded one.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
cargo build --locked --release
NQUEENS=$(realpath "${CARGO_TARGET_DIR:-target}/release/nqueens")
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}/python")
export NQUEENS CARGO_TARGET_DIR PYTHONDONTWRITEBYTECODE=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install --quiet 'maturin>=1.9,<2' pytest ruff mypy numpy matplotlib tqdm ipywidgets ipykernel nbclient

cd python
cargo fmt --check
cargo clippy --locked -- -D warnings
ruff check --no-cache
ruff format --no-cache --check
mypy --cache-dir "$scratch/mypy" nqueens examples
maturin build --locked --release --out "$scratch"
maturin sdist --out "$scratch"

cd "$scratch"
pip install --quiet ./*-cp310-abi3-*.whl
pytest -q -p no:cacheprovider "$repository/python/tests"
python -m doctest "$repository/docs/python.md"
python -m mypy.stubtest nqueens

# These only have to work, so they are spared the slow optimisations.
export CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

# Installs from $2 for the Python in the folder $1, and runs the tests that depend on its version.
install_and_test() {
  local python=$1/bin/python
  "$python" -m pip uninstall --quiet --yes nqueens-count
  "$python" -m pip install --quiet --no-cache-dir pytest "$2"
  "$python" -m pytest -q -p no:cacheprovider "$repository"/python/tests/test_{exit,threads,package}.py
  echo "$2: installs and works on $("$python" -VV)"
}

oldest=tools free_threaded=tools
if command -v micromamba >/dev/null; then
  oldest=oldest free_threaded=free-threaded
  micromamba create -q -y -p "$scratch/$oldest" -c conda-forge python=3.10 pip
  micromamba create -q -y -p "$scratch/$free_threaded" -c conda-forge python-freethreading=3.14 pip
else
  echo "left out: Python 3.10 and free-threaded Python, as there is no micromamba" >&2
fi
install_and_test "$scratch/$oldest" "$scratch"/*.tar.gz
install_and_test "$scratch/$free_threaded" "git+file://$repository@$(git -C "$repository" rev-parse HEAD)#subdirectory=python"
