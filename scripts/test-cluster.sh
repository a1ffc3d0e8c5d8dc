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
SelectTypeParameters=CR_CPU
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
END
  mungekey -c -k munge.key
  daemon munged munged -F --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed"
  await munge test -S munge.sock
  daemon slurmctld slurmctld -D
  daemon slurmd slurmd -D
  await 'an idle node' node_is_idle
}

test_slurm() {
  submit() { "$repository/scripts/slurm-count.sh" "$1" "$2" 'q 21' --time=10; }
  submit 21 4
  await 'shard 2 to save a unit' grep -q '^unit ' 'q 21/shard-2.ckpt'
  pkill -KILL --ns $$ --nslist net -f '^[^ ]*nqueens count 21 .*--shard 2/4'
  await 'the first submission' queue_is_empty
  grep -qx 'missing shards of 4: 2' 'q 21/merge.log' || fail 'the merge did not name the killed shard'
  [[ ! -e 'q 21/count.txt' ]] || fail 'there is a count without the killed shard'

  if submit 21 5 || submit 20 4; then fail 'another count was let into the folder'; fi
  submit 21 4
  await 'the second submission' queue_is_empty
  grep -q '^resumed' 'q 21/shard-2.log' || fail 'the killed shard did not resume'
  if grep -q '^resumed' 'q 21/shard-1.log'; then fail 'a finished shard was submitted again'; fi
  [[ $(<'q 21/count.txt') == 314666222712 && $(submit 21 4) == 314666222712 ]] || fail 'wrong count from Slurm'
  echo 'slurm: the exact count, after one task was killed and run again'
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
  count=$(cd local && HOME=$scratch PARALLEL_SSH="ssh -F $scratch/ssh.conf" bash -ec "$block" 2>../parallel.log) || true
  [[ $count == 95815104 && -e remote/q17/q17-16.ckpt ]] || fail 'wrong count from GNU parallel'
  echo 'parallel: the exact count, from two SSH hosts'
}

start_ssh
test_parallel
start_slurm
test_slurm
