#!/usr/bin/env bash
# Checks the three ways that people get nqueens: the packaged crate, a git URL, and the library
# without the command. It tests what is committed.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
# Sharing one target folder saves building the dependencies four times.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "error: $1" >&2
  exit 1
}

# check_installed NAME CARGO-INSTALL-OPTION...
check_installed() {
  cargo install --quiet --locked --root "$scratch/$1" "${@:2}"
  [[ $("$scratch/$1/bin/nqueens" -q 16) == 14772512 ]] || fail "the binary from the $1 miscounts"
  "$scratch/$1/bin/nqueens" slurm-script | cmp - "$repository/scripts/slurm-count.sh" || fail "the $1 lacks the Slurm script"
  echo "$1: installs and counts"
}

wanted='^(src/.*\.(rs|cl)|src/method/fingerprints\.txt|scripts/slurm-count\.sh|docs/.*|results/.*|examples/.*\.rs|(README|CHANGELOG)\.md|LICENSE-(MIT|APACHE)|Cargo\.(toml|toml\.orig|lock)|\.cargo_vcs_info\.json)$'
if cargo package --quiet --locked --list | grep -Ev "$wanted"; then fail 'the package holds these stray files'; fi
cargo package --quiet --locked --no-verify
version=$(cargo pkgid | sed 's/.*[@#]//')
cd "$scratch"
tar -xzf "$CARGO_TARGET_DIR/package/nqueens-count-$version.crate"
crate=$scratch/nqueens-count-$version

grep -oP '\]\(\K(?!http)[^)#]+' "$crate/README.md" | while read -r link; do
  [[ -e $crate/$link ]] || fail "the package lacks $link, which its README links to"
done

check_installed package --path "$crate"
check_installed repository --git "file://$repository" --rev "$(git -C "$repository" rev-parse HEAD)" nqueens-count

cargo new --quiet --vcs none user
cd user
cargo add --quiet --path "$crate" --no-default-features
mkdir src/bin
cp "$crate"/examples/*.rs src/bin
if cargo tree | grep -E 'clap|indicatif'; then fail "the library needs the command's dependencies"; fi
if cargo tree --edges features | grep preserve_order; then fail 'the library changes the order of maps'; fi
[[ $(cargo run --quiet --release --bin progress -- 16 2>/dev/null) == 'Q(16) = 14772512' ]] || fail 'the progress example fails'
[[ $(cargo run --quiet --release --bin constrained | grep -c 'd5 b4') == 2 ]] || fail 'the constrained example fails'
echo 'library: builds without the command, and runs the examples'
