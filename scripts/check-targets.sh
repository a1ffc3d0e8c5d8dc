#!/usr/bin/env bash
# Type-checks the code and its tests for Windows and macOS, and with the oldest Rust that
# Cargo.toml allows. Nothing is linked or run.
#
# CROSS_RUST and OLDEST_RUST name Rust installations, as .ci/run makes them.
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/checked
# Optimised build scripts and macros would take longer than the checks.
export CARGO_PROFILE_DEV_OPT_LEVEL=0 RUSTFLAGS='-D warnings'

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
  PATH=$CROSS_RUST/bin:$PATH cargo check --locked --quiet --lib --bins --tests --target "$target"
  echo "$target: checked"
done
PATH=$OLDEST_RUST/bin:$PATH cargo check --locked --quiet
echo "$("$OLDEST_RUST/bin/rustc" --version): checked"
