#!/usr/bin/env bash
# Runs the kernels under Oclgrind, which finds races and stray accesses.
# A CPU's driver runs a group's work-items one after another, so no other test would show a race.
set -euo pipefail
cd "$(dirname "$0")/.."
export NQUEENS_REQUIRE_DEVICE=1

tests=$(cargo test --locked --lib --no-run --message-format json | jq -r 'select(.profile.test) | .executable')
log=$(mktemp)
trap 'rm "$log"' EXIT
# nqueens loads OpenCL by name, so it is pointed at Oclgrind's own library.
runtime=$(find /usr/lib -name liboclgrind-rt.so -print -quit)
OPENCL_DYLIB_PATH=$runtime oclgrind --data-races --check-api --log "$log" \
  "$tests" device::tests::small:: --test-threads 1 | grep ' 4 passed'
# Oclgrind only prints what it finds.
if [[ -s $log ]]; then
  head -n 60 "$log"
  exit 1
fi
