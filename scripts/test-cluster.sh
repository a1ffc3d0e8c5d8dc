#!/usr/bin/env bash
# Tests scripts/slurm-count.sh on a one-node Slurm, and the GNU parallel line in the docs on a
# local SSH server. Both live in namespaces of their own: they see only loopback, can signal no
# process outside, and end with this script.
#
# It needs root, and the packages that .ci/run installs.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD

if [[ ${1:-} != --inside ]]; then
  cargo build --locked --release
  # With this loader, PoCL's device claims to be a GPU, or has a fault.
  FAULTY_OPENCL=$(realpath "${CARGO_TARGET_DIR:-target}")/release/faulty_opencl.so
  rustc --edition 2024 --crate-type cdylib tests/fixtures/faulty_opencl.rs -o "$FAULTY_OPENCL"
  export FAULTY_OPENCL
  PATH=$(realpath "${CARGO_TARGET_DIR:-target}/release"):$PATH exec \
    unshare --net --pid --fork --mount-proc --kill-child tini -- "$repository/scripts/test-cluster.sh" --inside
fi
if ((PPID != 1)); then
  echo 'error: --inside is only for this script, within its namespaces' >&2
  exit 2
fi

scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
trap '{ scancel --me; kill "${daemons[@]}"; wait; } 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"
ip link set lo up
# With only one address, Slurm's programs fail in getaddrinfo.
ip addr add 127.0.0.2/8 dev lo

fail() {
  tail -n 20 ./*.log ./*/*.log >&2 || true
  echo "error: $1" >&2
  exit 1
}

# await WHAT COMMAND...
await() {
  for _ in $(seq 1500); do
    if "${@:2}" >/dev/null 2>&1; then return; fi
    sleep 0.2
  done
  fail "gave up waiting for $1"
}

# daemon NAME COMMAND...
daemon() {
  "${@:2}" >"$1.log" 2>&1 &
  daemons+=($!)
}

node_is_idle() { [[ $(sinfo -h -o %t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

start_slurm() {
  mkdir state spool
  host=$(hostname -s)
  export SLURM_CONF=$scratch/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/ctld.pid
SlurmdPidFile=$scratch/d.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000 Gres=gpu:1 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
END
  # Slurm takes any device's file for a GPU.
  echo 'Name=gpu File=/dev/null' >gres.conf
  mungekey -c -k munge.key
  daemon munged munged -F --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed"
  await munge test -S munge.sock
  daemon slurmctld slurmctld -D
  daemon slurmd slurmd -D
  await 'an idle node' node_is_idle
}

# submit N SHARDS FOLDER [SBATCH OPTION...], as someone who has only the command.
submit() { SBATCH_EXPORT=NONE bash slurm-count.sh "$@"; }
# has_saved_a_unit FOLDER SHARD
has_saved_a_unit() { grep -ls " shard=$2/" "$1"/n*.ckpt | xargs -r -d '\n' cat | grep '^unit ' >/dev/null; }
has_resumed() { grep -q '^resumed .* with [1-9]' "$1"; }
# task SHARD: its job's id.
task() { squeue -h -r -o '%K %i' | sed -n "s/^$1 //p"; }

test_slurm_after_a_kill_and_a_requeue() {
  submit 21 4 'q 21' --time=10 --array=1-4%1
  [[ $(squeue -h -o %K | sort | paste -s) == *%1*N/A ]] || fail 'the throttle is lost, or the merge is an array'
  SQUEUE_PARTITION=elsewhere SQUEUE_STATES=failed submit 21 4 'q 21' --time=10 --array=1-4%1
  [[ $(squeue -h -r -t pending,running -o %K | sort | paste -s -d ' ') == '1 2 3 4 N/A' ]] || fail 'a job is queued twice'
  if submit 21 5 'q 21' || submit 20 4 'q 21'; then fail 'another count was let into the folder'; fi

  await 'shard 1 to save a unit' has_saved_a_unit 'q 21' 1
  scontrol requeue "$(task 1)"
  await 'shard 2 to save a unit' has_saved_a_unit 'q 21' 2
  pkill -KILL -f '^[^ ]*nqueens count 21 .*--shard 2/4'
  await 'the other shards' grep -q 'is done' 'q 21/shard-4.log'
  sleep 3
  [[ ! -e 'q 21/merge.log' ]] || fail 'the merge ran before the requeued shard'
  # Slurm would hold it back for two minutes.
  scontrol update jobid="$(task 1)" StartTime=now
  await 'the count' queue_is_empty

  [[ $(<'q 21/count.txt') == 314666222712 && $(submit 21 4 'q 21') == 314666222712 ]] || fail 'wrong count from Slurm'
  [[ $(grep -l '^resumed .* with [1-9]' 'q 21'/shard-*.log | paste -s) == *-1.log*-2.log ]] || fail 'other shards than 1 and 2 resumed'
  nqueens status --runs 'q 21'/n21-*.ckpt --format json | jq -se 'all(.job and .host)' || fail 'a run lacks its job'
  echo 'slurm: the exact count by itself, after a requeue and a kill'
}

test_slurm_after_a_time_limit() {
  # As from within an allocation, whose variables sbatch would hand on.
  SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=20 bash slurm-count.sh 26 1 q26 --exclusive --time=1
  await 'the time limit' grep -qs 'DUE TO TIME LIMIT' q26/shard-1.log
  await 'the second round' has_resumed q26/shard-1.log
  scancel --me
  await 'the jobs to end' queue_is_empty
  [[ $(cat q26/n26.*.ckpt | grep -c '^run .* threads=2 ') == 2 ]] || fail 'an exclusive node was not used whole'
  echo 'slurm: a second round after a time limit, on all CPUs'
}

test_slurm_with_an_audit() {
  # A folder that an earlier release began keeps its plan.
  mkdir q16
  nqueens 16 -q --plan checkerboard-1 --shard 1/2 --checkpoint q16/pin.ckpt --time-limit 1ns 2>/dev/null || true
  submit 16 2 q16 --audit=30
  await 'the audited count' queue_is_empty
  [[ $(<q16/count.txt) == 14772512 ]] || fail 'wrong count after an audit'
  grep -q 'checkerboard-1' q16/report.md || fail 'the folder lost its plan'
  grep -q 'recounted 30 units, and found 0 wrong. With 95%' q16/report.md || fail 'the report lacks the audit'
  echo 'slurm: ends with an audit in shards, and a report'
}

test_slurm_with_a_board_and_a_stale_lock() {
  for option in --wait --quiet --clusters=other; do
    if submit 15 2 refused "$option" || [[ -e refused ]]; then fail "$option was not refused at once"; fi
  done
  mkdir d15
  printf 'board(15). block(1,2).\n' >board.lp
  daemon lock flock --no-fork d15/shard-1.ckpt sleep 600
  submit 15 2 d15 -- --board board.lp --block diagonals --plan checkerboard-1 --simd scalar
  await 'the count of a board' queue_is_empty
  [[ $(<d15/count.txt) == $(nqueens -q --board board.lp --block diagonals) ]] || fail 'wrong count of a board'
  grep -q 'simd=scalar' d15/n15-shard-1-of-2.*.ckpt || fail 'the shard did not carry on beside the locked file'
  echo 'slurm: passes on a board and options, and gets round a stale lock'
}

test_slurm_without_progress() {
  submit 26 1 starved --mem=20M --hold
  scontrol release "$(task 1)"
  await 'the count to give up' queue_is_empty
  grep -q 'finished no unit' starved/failed.txt || fail 'the count did not give up'
  grep -q 'granted by Slurm' starved/shard-1.log || fail 'the task did not say what it lacks'
  echo 'slurm: gives up after a round without progress'
}

# An nqueens that finds a GPU only in a job that was granted one, and that notes each command's grant.
write_nqueens_with_a_gpu() {
  cat >nqueens-with-a-gpu <<END
#!/bin/bash
echo "job=\${SLURM_JOB_ID:+yes} gpu=\${SLURM_JOB_GPUS:+yes} \$*" >>commands.txt
export OPENCL_DYLIB_PATH=/missing POCL_CACHE_DIR=$scratch/pocl
if [[ \$SLURM_JOB_GPUS ]]; then export OPENCL_DYLIB_PATH=$FAULTY_OPENCL FAULT=\$(cat fault 2>/dev/null || echo gpu); fi
exec $(command -v nqueens) "\$@"
END
  chmod +x nqueens-with-a-gpu
}

submit_to_a_gpu() { NQUEENS=./nqueens-with-a-gpu submit "$@"; }

test_slurm_on_a_gpu() {
  submit_to_a_gpu 14 1 g14 --audit=10% --gres gpu:1 -- --gpu --device-memory 1G --label 'Ann & Bob'
  # With no --cpus-per-task, as Slurm refuses the two together.
  SBATCH_GPUS=1 submit_to_a_gpu 12 1 g12 --audit=5 --cpus-per-gpu=2 --mem-per-gpu=1G --gpu-bind=closest -- --devices all
  await 'the counts on a GPU' queue_is_empty
  [[ $(<g14/count.txt) == 365596 && $(<g12/count.txt) == 14200 ]] || fail 'wrong count from a GPU'
  nqueens status --runs g14/{n14.,audit-}*.ckpt --format json |
    jq -se 'map(select(.device)) | length == 2 and all(.label == "Ann & Bob")' || fail 'a shard or audit lacks its device or label'
  if grep -E 'gpu=yes (merge|report)|gpu= .*--(gpu|device)' g1[24]/commands.txt; then fail 'a GPU was held or opened outside the tasks'; fi
  echo 'slurm: counts and audits on a GPU, and merges without one'
}

test_slurm_on_a_faulty_gpu() {
  mkdir wrong
  echo 'wrong 500' >wrong/fault
  submit_to_a_gpu 14 1 wrong -G 1 -- --devices 0 --plan checkerboard-3
  await 'the count to run out of nodes' queue_is_empty
  grep -Eq 'and the CPU disagree|failed its self-test' wrong/shard-1.log || fail 'the device was not caught'
  grep -q 'node configuration is not available' wrong/failed.txt || fail "failed.txt lacks Slurm's words"
  [[ $(grep -c '^job=yes gpu=yes' wrong/commands.txt) == 1 ]] || fail 'the faulty node was not left out'
  rm wrong/fault wrong/device-faults.txt
  submit_to_a_gpu 14 1 wrong -G 1 -- --devices 0
  await 'the count without that GPU' queue_is_empty
  [[ $(<wrong/count.txt) == 365596 ]] || fail 'wrong count after a faulty GPU'
  grep -q 'is left out' wrong/shard-1.log || fail 'the caught card was trusted again'
  echo 'slurm: leaves out the node of a faulty GPU, and counts its work again'
}

test_slurm_warns_a_task_on_a_gpu() {
  submit_to_a_gpu 18 1 g18 --gpus-per-node=1 -- --gpu
  await 'the GPU to save a unit' has_saved_a_unit g18 1
  scancel --batch --signal=USR1 "$(task 1)"
  await 'the second round' has_resumed g18/shard-1.log
  scancel --me
  await 'the jobs to end' queue_is_empty
  [[ ! -e g18/device-faults.txt ]] || fail 'a signal was taken for a fault'
  echo 'slurm: passes a signal on to a count on a GPU'
}

start_ssh() {
  mkdir -p remote /run/sshd
  ssh-keygen -q -t ed25519 -N '' -f key
  cat >sshd.conf <<END
ListenAddress 127.0.0.1:22
HostKey $scratch/key
AuthorizedKeysFile $scratch/key.pub
PidFile none
StrictModes no
UsePAM yes
SetEnv HOME=$scratch/remote PATH=$PATH
ForceCommand cd && exec sh -c "\$SSH_ORIGINAL_COMMAND"
END
  printf '%s\n' 'HostName 127.0.0.1' "IdentityFile $scratch/key" 'StrictHostKeyChecking no' \
    'UserKnownHostsFile /dev/null' 'LogLevel error' >ssh.conf
  daemon sshd /usr/sbin/sshd -D -e -f sshd.conf
  await 'the SSH server' ssh -F ssh.conf host1 true
}

test_parallel() {
  mkdir local
  # The block from the docs, on a smaller board.
  block=$(sed -n '/^seq 16 | parallel/,/^nqueens merge/p' "$repository/docs/long-runs.md" | sed 's/24/17/g')
  recipe() (
    cd local
    HOME=$scratch PARALLEL_SSH="ssh -F $scratch/ssh.conf" RSYNC_RSH=$1 bash -c "$block" 2>>../parallel.log
  )
  if recipe false; then fail 'there is a count without the files'; fi
  [[ $(recipe "ssh -F $scratch/ssh.conf") == 95815104 ]] || fail 'wrong count from GNU parallel'
  [[ $(grep -c '^run ' remote/q17/16.ckpt) == 1 ]] || fail 'a finished shard ran again'
  echo 'parallel: the exact count, from two SSH hosts, after a failed transfer'
}

start_ssh
test_parallel
start_slurm
nqueens slurm-script >slurm-count.sh
test_slurm_after_a_kill_and_a_requeue
test_slurm_after_a_time_limit
test_slurm_with_an_audit
test_slurm_with_a_board_and_a_stale_lock
test_slurm_without_progress
write_nqueens_with_a_gpu
test_slurm_on_a_gpu
test_slurm_on_a_faulty_gpu
test_slurm_warns_a_task_on_a_gpu
