#!/usr/bin/env bash
# Lints and tests the Python package, and installs it outside the checkout from a wheel, an sdist
# and a git URL. The last of these tests what is committed.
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
pip install --quiet 'maturin>=1.9,<2' pytest ruff mypy numpy matplotlib tqdm

cd python
cargo fmt --check
cargo clippy --locked -- -D warnings
ruff check --no-cache
ruff format --no-cache --check
mypy --cache-dir "$scratch/mypy" nqueens.pyi examples
maturin build --locked --release --out "$scratch"
maturin sdist --out "$scratch"

cd "$scratch"
pip install --quiet ./*-cp310-abi3-*.whl
pytest -q -p no:cacheprovider "$repository/python/tests"
python -m doctest "$repository/docs/python.md"
echo nqueens.nqueens >allowed.txt
python -m mypy.stubtest nqueens --allowlist allowed.txt

# These two only have to build, so they are spared the slow optimisations.
export CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16
for source in "$scratch"/*.tar.gz "git+file://$repository@$(git -C "$repository" rev-parse HEAD)#subdirectory=python"; do
  pip uninstall --quiet --yes nqueens-count
  pip install --quiet --no-cache-dir "$source"
  python -c 'import nqueens; assert nqueens.count(15) == 2279184'
  echo "$source: installs and counts"
done
