#!/usr/bin/env bash
# Tests scripts/slurm-count.sh against the rules and faults of real sites, on a mock of Slurm.
#
#   test-slurm-sites.sh [TEST...]
#
# It needs PoCL. It builds NQUEENS and FAULTY_OPENCL unless they are given, and uses the first bash on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ -z ${NQUEENS:-} ]]; then
  cargo build --locked --release
  NQUEENS=$(realpath "${CARGO_TARGET_DIR:-target}/release/nqueens")
fi
if [[ -z ${FAULTY_OPENCL:-} ]]; then
  FAULTY_OPENCL=$scratch/faulty_opencl.so
  rustc --edition 2024 --crate-type cdylib tests/fixtures/faulty_opencl.rs -o "$FAULTY_OPENCL"
fi

mkdir "$scratch/bin"
for command in sbatch squeue scancel run-queue; do ln -s "$repository/tests/fixtures/mock-slurm.sh" "$scratch/bin/$command"; done
ln -s "$(type -P true)" "$scratch/bin/sleep"
# A node's name gives its device a fault: `wrong500`, say. The login node has no OpenCL.
cat >"$scratch/bin/nqueens" <<END
#!/bin/sh
export OPENCL_DYLIB_PATH=\${SLURMD_NODENAME:+$FAULTY_OPENCL} FAULT=\$SLURMD_NODENAME,\$FAULT_TOO
# AMD's driver would show no card.
[ -z "\$ROCR_VISIBLE_DEVICES" ] || [ -z "\$GPU_DEVICE_ORDINAL" ] || OPENCL_DYLIB_PATH=/missing
[ -n "\$SLURMD_NODENAME" ] || OPENCL_DYLIB_PATH=/missing
exec "$NQUEENS" "\$@"
END
chmod +x "$scratch/bin/nqueens"
unset NQUEENS
export PATH=$scratch/bin:$PATH XDG_STATE_HOME=$scratch/state NODES=gpu

fail() {
  tail -n 20 said q/*.log q/failed.txt submitted >&2 || true
  echo "error: $test: $1" >&2
  exit 1
}

# submit N SHARDS [OPTION...]
submit() { bash "$repository/scripts/slurm-count.sh" "$1" "$2" q "${@:3}" >>said 2>&1; }

ends_with() {
  run-queue
  [[ $(cat q/count.txt) == "$1" && ! -e q/failed.txt ]] || fail "the count did not end with $1"
}

# Adds 8 to the file's last subtotal, and mends that line's checksum.
spoil_a_unit() {
  python3 - "$1" <<'END'
import re, sys, zlib
lines = open(sys.argv[1]).read().splitlines()
job = re.search(r"n=.*(?= shard=)", lines[0])[0]
last = max(at for at, line in enumerate(lines) if line.startswith("unit "))
words = lines[last].split()[:-1]
record = " ".join([*words[:2], str(int(words[2]) + 8), *words[3:]])
lines[last] = f"{record} {zlib.crc32(f'{job} {record}'.encode()):08x}"
open(sys.argv[1], "w").write("\n".join(lines) + "\n")
END
}

failure_says() { for words; do grep -qF -e "$words" q/failed.txt || fail "failed.txt lacks '$words'"; done; }
arrays() { grep -o -e '--array=[^ ]*' submitted | cut -d = -f 2 | paste -s -d ' '; }

test_a_timeout_is_tried_again() {
  export LOSES=2 TIMES_OUT=1,4,5,7
  submit 12 4
  ends_with 14200
  [[ $(arrays) == '1,2,3,4 2' ]] || fail 'other shards were submitted'
}

test_a_job_that_was_taken_despite_a_timeout_is_not_doubled() {
  export TIMES_OUT_LATE=1,2
  submit 12 4
  [[ $(cut -d ' ' -f 2 queue | paste -s -d ' ') == '1 2 3 4 N/A' ]] || fail 'a job is queued twice'
  ends_with 14200
}

test_a_controller_that_stays_busy_is_quoted() {
  TIMES_OUT=$(seq -s , 20) submit 12 4 && fail 'it did not give up'
  failure_says 'Socket timed out' 'same command again'
}

test_a_cap_on_jobs_takes_more_rounds() {
  # The first array that fits leaves no room for its merge.
  export MAX_JOBS=6
  submit 12 8 --array=%2 --audit=8
  grep -q withdrew said || fail 'no array was withdrawn'
  submit 12 8 --array=%2 --audit=8
  ends_with 14200
  grep -q 'found 0 wrong. With 95%' q/report.md || fail 'the audit is not whole'
  grep -q 'which was drawn at random' q/report.md || fail "the audit's seed is called chosen"
}

test_a_full_queue_is_quoted() {
  MAX_JOBS=0 submit 12 4 && fail 'it did not give up'
  failure_says QOSMaxSubmitJobPerUserLimit 'room for three jobs'
}

test_fewer_shards_are_taken_until_work_is_queued_or_saved() {
  export MAX_ARRAY=5
  submit 12 8 && fail 'too large an array was taken'
  failure_says 'Invalid job array' 'fewer shards'
  if grep 'trying again' said; then fail 'it waited for a refusal to pass'; fi
  submit 12 4
  submit 12 3 && fail 'other shards were let in beside queued jobs'
  submit 11 4 && fail 'another board was let in beside queued jobs'
  ends_with 14200
  submit 12 3 && fail 'other shards were let in beside saved units'
  ends_with 14200
}

test_a_site_whose_nodes_cannot_submit_goes_on_by_hand() {
  export LOGIN_ONLY=1 LOSES=2
  submit 12 4
  run-queue
  failure_says 'Access/permission denied' 'same command again on a login node'
  submit 12 4
  ends_with 14200
}

test_a_time_limit_reaches_the_tasks() {
  submit 12 1 --time 24:00:00 -- --time-limit 1ns
  run-queue
  failure_says 'finished no unit'
  submit 12 1 --time 24:00:00 --audit 3 -- --time-limit 23:50:00
  ends_with 14200
}

test_a_token_is_not_used_after_it_expires() {
  export SLURM_JWT=token LOSES=1
  submit 12 2
  ends_with 14200
}

test_every_request_for_a_gpu_reaches_each_array_and_no_merge() {
  local request requests=(--gres gpu:1 --gres-flags=enforce-binding -G 1 -G1 --gpus=1 --gpus-per-node 1 --gpus-per-socket=1
    --gpus-per-task=1 --cpus-per-gpu 2 --mem-per-gpu 1G --ntasks-per-gpu=1 --gpu-bind closest --gpu-freq=high
    --tres-per-task 'cpu=2,gres/gpu=1' --tres-bind=gres/gpu:closest)
  SBATCH_GRES=gpu:1 SBATCH_CPUS_PER_GPU=2 SBATCH_TRES_PER_TASK=cpu=2 SBATCH_ACCOUNT=ann submit 12 1 "${requests[@]}" -p big --audit=3
  # A node's profile may set such variables too.
  SBATCH_GPUS=1 ends_with 14200
  for request in "${requests[@]}" SBATCH_GRES SBATCH_CPUS_PER_GPU SBATCH_TRES_PER_TASK; do
    [[ $(grep -e --array submitted | grep -cF -e "$request") == 2 ]] || fail "an array lacks $request"
  done
  if grep -e --merge submitted | sed 's/--chdir=[^ ]*//' | grep -Ei 'gpu|-G|tres|gres'; then fail 'a merge asks for a GPU'; fi
  [[ $(grep -c -e '-pbig .*SBATCH_ACCOUNT=ann' submitted) == 4 ]] || fail 'a job lacks its partition or account'
  grep -e --merge submitted | grep -q -e --mem-per-cpu || fail 'the merge asks for no memory'
}

test_the_merge_can_have_its_own_partition() {
  export NEEDS_GPU=1
  submit 12 1 --gres=gpu:1 --partition=gpu && fail 'the merge was taken'
  failure_says QOSMinGRES --merge-option
  submit 12 1 --gres=gpu:1 --partition=gpu --merge-option --partition=cpu
  ends_with 14200
}

test_memory_is_asked_for_each_device() {
  submit 12 1 -c 2 -- --devices 0,0,0
  [[ $(grep -o -e '--mem-per-cpu=[0-9]*' submitted | cut -d = -f 2 | paste -s -d -) =~ ^[0-9]+-[0-9]+$ ]] || fail 'a job asks for no memory'
  ((BASH_REMATCH[0] == 3 * 420 / 2)) || fail 'wrong memory for three devices and two CPUs'
}

test_the_audit_of_a_gpu_can_be_plain_or_fast() {
  submit 12 1 --audit=10% --audit-with=plain -- --gpu
  ends_with 14200
  submit 12 1 --audit=10% --audit-with fast -- --gpu
  ends_with 14200
  [[ $(grep -h '^run ' q/audit-*.ckpt | grep -v device= | grep -c ' sample=3 ') == 2 ]] || fail 'an audit was not on the CPU'
  grep -q 'The plain search recounted' q/report.md || fail 'no plain audit'
  grep -q 'Fast kernels recounted' q/report.md || fail 'no fast audit'
}

test_faulty_devices_are_left_out() {
  export NODES='wrong0 wrong500 spare full0 gpu'
  submit 14 1 --exclude spare -- --devices 0 --plan checkerboard-3
  ends_with 365596
  [[ $(cut -d ' ' -f 1,3 q/device-faults.txt | paste -s -d ,) == 'wrong0 wrong,wrong500 wrong,full0 failed,full0 failed' ]] ||
    fail 'other faults were noted'
}

test_the_earlier_shard_of_a_caught_card_is_counted_again() {
  export LOSES=2,3
  submit 14 2 -- --devices 0 --plan checkerboard-3
  run-queue
  # As if the card had outrun the CPU's checks. It then fails its self-test in the next shard.
  sed -i "/$(awk '/role=check/ { print $2; exit }' q/n14-shard-1-*.ckpt)/d" q/n14-shard-1-*.ckpt
  if SLURMD_NODENAME=gpu FAULT_TOO=wrong0 nqueens 14 --devices 0 --shard 2/2 --checkpoint q/ 2>>said; then fail 'the card was not caught'; fi
  export NODES=other
  submit 14 2 -- --devices 0
  ends_with 365596
  [[ $(arrays) == '1,2 1,2' ]] || fail "the card's earlier shard was not counted again"
}

test_a_node_whose_driver_crashes_is_left_out() {
  export NODES='aborts0 gpu'
  submit 12 1 -- --devices 0
  ends_with 14200
  [[ $(cut -d ' ' -f 1,3 q/device-faults.txt | paste -s -d ,) == 'aborts0 failed,aborts0 failed' ]] || fail 'other faults were noted'
}

test_an_audit_leaves_out_its_own_node_only_for_its_own_error() {
  # No published count gives the error away before the audit.
  local total
  total=$(nqueens -q 14 --block 1,1)
  submit 14 1 -- --block 1,1 --method checkerboard
  ends_with "$total"
  rm q/merged.ckpt
  spoil_a_unit "$(grep -l '^unit ' q/*.ckpt)"
  export NODES='wrong0 gpu'
  submit 14 1 --audit=100% -- --block 1,1 --method checkerboard --devices 0
  ends_with "$total"
  [[ $(cut -d ' ' -f 1,3 q/device-faults.txt) == 'wrong0 wrong' ]] || fail 'other faults were noted'
}

test_a_signal_goes_to_the_task_and_amd_keeps_its_cards() {
  export ROCR_VISIBLE_DEVICES=1 GPU_DEVICE_ORDINAL=1
  SBATCH_SIGNAL=R:USR2 submit 12 1 --signal USR1@300 -- --gpu
  ends_with 14200
  grep -e --array submitted | grep -e '--signal=B:USR1@300' | grep -q SBATCH_SIGNAL=BR:USR2 || fail 'a task would get no signal'
  if grep -v -e --array submitted | grep -q -e --signal -e SBATCH_SIGNAL; then fail 'a merge would get the signal'; fi
}

test_the_shard_of_a_lost_device_resumes() {
  export NODES=lost600
  submit 14 1 -- --devices 0 --plan checkerboard-3
  NODES=gpu ends_with 365596
  [[ $(<q/shard-1.log) == *'was lost'*resumed*'is done'* ]] || fail 'no device was lost, or its work was'
}

test_bad_options_are_refused_before_any_job() {
  local options
  for options in --audit=101% --audit-with=device --audit-with=slow '-- --gpu --method rows' '-- --device-memory 1G'; do
    # shellcheck disable=SC2086
    if submit 12 1 $options || [[ -s queue ]]; then fail "$options was taken"; fi
  done
}

test_the_files_of_an_earlier_release_are_not_counted_again() {
  mkdir q
  nqueens 12 --plan checkerboard-1 --shard 1/2 --checkpoint q/pin.ckpt --time-limit 1ns 2>>said || true
  nqueens 12 --plan checkerboard-1 --shard 1/2 --checkpoint q/shard-1.ckpt 2>>said
  submit 12 2 --audit=4
  ends_with 14200
  [[ $(arrays) == '2 1,2' ]] || fail 'finished work was submitted again'
  ls q/audit-"$(<q/audit-seed.txt)"-4-2.ckpt >/dev/null || fail "an audit's file has another name"
}

test_no_array_is_expanded_under_nounset() {
  # Neither Debian nor conda-forge has a bash that is old enough to show it.
  if grep -E '^ *set +(-[a-z]*u|.*nounset)' "$repository/scripts/slurm-count.sh"; then fail 'this fails before bash 4.4'; fi
}

tests=("$@")
if (($# == 0)); then mapfile -t tests < <(compgen -A function test_); fi
for test in "${tests[@]}"; do
  export SITE=$scratch/$test
  mkdir "$SITE"
  touch "$SITE/queue"
  (
    cd "$SITE"
    set -E
    trap 'fail "line $LINENO failed"' ERR
    "$test"
  )
  echo "slurm: ${test//_/ }" | sed 's/test //'
done
