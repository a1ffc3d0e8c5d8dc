#!/usr/bin/env bash
# Takes a count to its end on a Slurm cluster.
#
#   slurm-count.sh N SHARDS FOLDER [OPTION...] [SBATCH OPTION...] [-- COUNT OPTION...]
#   slurm-count.sh 28 500 q28 --cpus-per-task=32 --time=24:00:00 --array=%50
#   slurm-count.sh 26 50 d26 --exclusive -- --block diagonals
#   slurm-count.sh 30 200 q30 --audit=1% --gres=gpu:1 --cpus-per-task=4 -- --gpu
#
#   --audit=UNITS          end by recounting a number of units, or a share such as 1%
#   --audit-with=HOW       plain, fast or device [default: device if the count uses one, else plain]
#   --merge-option=OPTION  give this sbatch option to the merge alone; repeatable
#
# A round is a job array with a task for each unfinished shard, and then a merge. The merge writes
# FOLDER/count.txt and report.md, or submits the next round, or gives up and says why in failed.txt.
# The same command is safe at any time: it submits no shard that is queued or running.
#
# All nodes must see FOLDER, and the `nqueens` that is on the PATH or named in NQUEENS.
#
# There is no `set -u`: before bash 4.4 it fails on an empty array.
set -eo pipefail

HOST_MB_PER_DEVICE=420
# Only a task can tell how many devices `--devices all` means.
GPUS_OF_A_LARGE_NODE=8
# A faulty node can waste two rounds before it is left out. This outlasts two such nodes.
FRUITLESS_ROUNDS_ON_DEVICES=5
# Each wait is 15 s longer than the last, so these outlast a controller's restart of 11 minutes.
MOST_WAITS=9
CONTROLLER_IS_BUSY='[Tt]imed out|Unable to contact|[Cc]onnect|Zero Bytes|standby|Unexpected message|try again'
QUEUE_IS_FULL='SubmitJob|[Tt]oo many .*jobs|temporarily unavailable'

# value KEY: a number, string or list of numbers from the JSON object on standard input.
value() { sed -n -E "s/.*\"$1\":(\"([^\"]*)\"|\[([0-9,]*)\]|([0-9]+)).*/\2\3\4/p"; }

# give_up LINE...
give_up() {
  printf '%s\n' "error: $1" "${@:2}" 'All finished work is kept. To go on, run the same command again on a login node.' |
    sed '/^$/d' | tee failed.txt >&2
  exit 1
}

refuse() {
  echo "error: $1" >&2
  exit 2
}

# Jobs would inherit the caller's CPUs and memory, and its filters would hide jobs from the queue.
# The folder's settings keep the user's SBATCH variables, each for the jobs that it suits.
forget_the_caller() {
  local name
  for name in "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"; do
    if [[ ! $name =~ ^SLURM_(CONF|CONF_SERVER|JWT|CLUSTERS)$ ]]; then unset "$name"; fi
  done
}

# to_the_batch_shell SIGNAL: without `B:`, Slurm signals only job steps, and a task has none.
to_the_batch_shell() {
  case ${1^^} in
    *B*:*) echo "$1" ;;
    *:*) echo "B$1" ;;
    *) echo "B:$1" ;;
  esac
}

# Sorts the user's SBATCH variables into those for every array, and for every job.
read_variables() {
  local name
  array_variables=() variables=()
  for name in "${!SBATCH_@}"; do
    case $name in
      SBATCH_WAIT | SBATCH_CLUSTERS) [[ -z ${!name} ]] || refuse 'unset SBATCH_WAIT and SBATCH_CLUSTERS' ;;
      SBATCH_SIGNAL) array_variables+=("$name=$(to_the_batch_shell "${!name}")") ;;
      *GPU* | *GRES* | *TRES* | *EXCLUSIVE | *ARRAY*) array_variables+=("$name=${!name}") ;;
      *) variables+=("$name=${!name}") ;;
    esac
  done
}

# Sorts the user's options into those for the first array, for every array, for every merge, and for every job.
read_options() {
  first_options=() array_options=() merge_options=() options=() throttle='' excluded='' audit=0 audit_with=''
  while (($# > 0)) && [[ $1 != -- ]]; do
    # A word that is no option is the value of the one before it.
    if [[ $1 == --merge-option || (-n $2 && $2 != -* && $1 != --*=*) ]]; then
      if [[ $1 == --* ]]; then set -- "$1=$2" "${@:3}"; else set -- "$1$2" "${@:3}"; fi
    fi
    case ${1%%=*} in
      --audit) audit=${1#*=} ;;
      --audit-with) audit_with=${1#*=} ;;
      --merge-option) merge_options+=("${1#*=}") ;;
      --array | -a*) if [[ $1 == *%* ]]; then throttle=%${1##*%}; fi ;;
      --wait | -W) refuse "$1 is not taken, as a count has many rounds; wait for count.txt or failed.txt" ;;
      --clusters | --cluster | -M*) refuse "$1 would reach only sbatch; name one cluster in SLURM_CLUSTERS" ;;
      --qui* | -Q | --test* | --wrap | --help | -h | --usage | --version | -V) refuse "$1 is not taken, as sbatch would give no job's id" ;;
      --dependency | -d* | --hold | -H) first_options+=("$1") ;;
      --signal) array_options+=("--signal=$(to_the_batch_shell "${1#*=}")") ;;
      --exclude) excluded=${1#*=} ;;
      -x*) excluded=${1#-x} ;;
      --exclusive | --cpus-per* | -c* | --*gpu* | -G* | --gres* | --tres*) array_options+=("$1") ;;
      *) options+=("$1") ;;
    esac
    shift
  done
  read_count_options "${@:2}"
}

# Sets apart the options that only the tasks may have: devices, and a time limit.
# The folder keeps the plan and a copy of any board file, so the jobs need neither from the user.
read_count_options() {
  cpu_options=() plan_options=() device_options=() limit_options=() audit_options=() board_file='' devices=''
  while (($# > 0)); do
    case $1 in
      --plan | --method | --split-rows | --board | --devices | --device-memory | --label | --time-limit) set -- "$1=$2" "${@:3}" ;;
    esac
    case $1 in
      --method=auto) ;;
      --plan=* | --method=* | --split-rows=*) plan_options+=("$1") ;;
      --board=*) board_file=${1#*=} ;;
      --gpu | --devices=*) devices=${1#*=} device_options+=("$1") ;;
      --device-memory=*) device_options+=("$1") ;;
      --time-limit=*) limit_options=("$1") audit_options+=("$1") ;;
      --label=*) cpu_options+=("$1") audit_options+=("$1") ;;
      --dry-run | --list-devices | --format* | --skip-done*) refuse "$1 is not for a count on a cluster" ;;
      *) cpu_options+=("$1") ;;
    esac
    shift
  done
  if [[ -z $devices && ${device_options[*]} ]]; then refuse '--device-memory needs --gpu or --devices'; fi
}

read_audit_options() {
  [[ $audit =~ ^(0|[1-9][0-9]{0,8}|100%|[0-9]{1,2}(\.[0-9]+)?%)$ ]] ||
    refuse "--audit takes a number of units, or a share such as 1%, not '$audit'"
  if [[ -z $audit_with && -n $devices ]]; then audit_with=device; fi
  case $audit_with/$devices in
    /* | plain/*) audit_with='' ;;
    fast/*) audit_options+=(--fast) ;;
    device/?*) audit_options+=("${device_options[@]}") ;;
    *) refuse "--audit-with takes plain or fast, or device beside '-- --gpu' or '-- --devices'" ;;
  esac
}

# count_nothing FILE: begins or resumes the count there without a device, and sets `said` to the messages.
count_nothing() {
  said=$(RAYON_NUM_THREADS=1 "$nqueens" count "$size" "${plan_options[@]}" "${cpu_options[@]}" \
    ${board_file:+--board=board.txt.new} --shard "1/$shards" --checkpoint "$1" --time-limit 1ns 2>&1) || (($? == 3))
}

job_name() { echo "nqueens-$1-$(pwd -P | cksum | cut -d ' ' -f 1)"; }

# Whether the folder is pinned to a count that has saved no unit and has no job.
is_unused() {
  local name said jobs pinned_size
  pinned_size=$("$nqueens" status pin.ckpt --format json 2>/dev/null | value n) && name=$(job_name "$pinned_size") &&
    ! grep -qs '^unit ' ./*.ckpt && read_queue && [[ -z $jobs ]]
}

# An empty checkpoint pins the board, the plan and the number of shards, once the folder is in use.
pin() {
  if [[ -n $devices && -z ${plan_options[*]} ]]; then plan_options=(--method=checkerboard); fi
  if ! count_nothing pin.ckpt; then
    rm -f pin.new
    if ! { is_unused && count_nothing pin.new; }; then refuse "${said#error: }"; fi
    rm -f merged.ckpt ./*shard-*.ckpt
    mv pin.new pin.ckpt
  fi
  plan=$("$nqueens" status pin.ckpt --format json | value plan)
  if [[ -n $devices && $plan != checkerboard* ]]; then refuse "a device counts only by the method checkerboard, not by $plan"; fi
}

# free_file FILE: sets `file` to that, or to one beside it if a lock is in the way. On NFSv3 a dead
# node's lock outlives it.
free_file() {
  local held=0
  file=$1
  while [[ -e $file ]] && { flock --wait 5 --conflict-exit-code 75 "$file" true 2>/dev/null; (($? == 75)); }; do
    file=${1%.ckpt}.$((++held)).ckpt
  done
}

# What the devices of a task take of the host's memory, in MB for each of its CPUs.
device_megabytes() {
  local cpus=1 commas=${devices//[^,]/} count
  count=$((${#commas} + 1))
  if [[ $devices == all ]]; then count=$GPUS_OF_A_LARGE_NODE; fi
  if [[ " ${array_options[*]} ${array_variables[*]}" =~ .*(\ -c|cpus-per-[a-z]*=|CPUS_PER_GPU=|[=,]cpu[=:])([1-9][0-9]*) ]]; then
    cpus=${BASH_REMATCH[2]}
  elif [[ "${array_options[*]} ${array_variables[*]}" =~ exclusive|EXCLUSIVE ]]; then
    cpus=$count
  fi
  if [[ -n $devices ]]; then echo $((count * HOST_MB_PER_DEVICE / cpus)); else echo 0; fi
}

names_memory() { [[ " $* ${options[*]} ${variables[*]}" =~ \ (--mem=|--mem-per-|SBATCH_MEM_PER_) ]]; }

# accepts JOB OPTION: whether Slurm would take such a job with that request for memory.
accepts() {
  "$1" --test-only "$2" --wrap=true >/dev/null 2>&1 && return
  echo "warning: Slurm refuses $2, so each job will fit into what it gets" >&2
  return 1
}

# Asks for the memory that each job needs, unless the user has, or this cluster would refuse.
ask_for_memory() {
  local bytes megabytes option
  bytes=$(RAYON_NUM_THREADS=1 "$nqueens" count "$size" --plan "$plan" "${cpu_options[@]}" \
    --dry-run --sample-time 1ns --format json 2>/dev/null | value projected_memory_bytes) || return 0
  megabytes=$((bytes / 1000000 + 32))
  option=--mem-per-cpu=$((megabytes + $(device_megabytes)))M
  if ! names_memory "${array_options[@]}" "${array_variables[@]}" && accepts sbatch_array "$option"; then array_options+=("$option"); fi
  option=--mem-per-cpu=${megabytes}M
  if ! names_memory "${merge_options[@]}" && accepts sbatch_merge "$option"; then merge_options+=("$option"); fi
}

# Lists the nodes whose devices gave a wrong result once, or failed twice.
faulty_nodes() {
  if [[ -e device-faults.txt ]]; then awk '$3 == "wrong" || ++failures[$1] == 2 { print $1 }' device-faults.txt | sort -u; fi
}

# Whether this task's device was caught in the audit that `file` holds.
was_caught() {
  local runs
  runs=$("$nqueens" status --runs merged.ckpt "$file" --format json 2>/dev/null | grep -F "\"job\":\"$SLURM_JOB_ID\"") || true
  [[ $runs == *'"caught":true'* ]]
}

# work STEP COMMAND...: ends the task with this command, and notes a fault of its device.
work() {
  # `exec` lets Slurm's signals reach the count.
  if [[ -z $devices || ($1 == --recount && $audit_with != device) ]]; then exec "${@:2}"; fi
  local node=${SLURMD_NODENAME:-$HOSTNAME} status=0
  if grep -qxF "$node" <(faulty_nodes); then refuse "$node is in device-faults.txt, so this shard waits for the next round"; fi
  # Slurm sets both, and AMD's driver would apply one after the other, which hides all cards but the first.
  if [[ -n $ROCR_VISIBLE_DEVICES ]]; then unset GPU_DEVICE_ORDINAL; fi
  "${@:2}" &
  # Each of these makes the count save and stop.
  trap 'kill $! 2>/dev/null || true' HUP INT TERM USR1 USR2 XCPU
  # A trapped signal ends a wait early.
  while kill -0 $! 2>/dev/null; do wait $! || true; done
  wait $! || status=$?
  case $1/$status in
    --task/1) echo "$node $SLURM_JOB_ID wrong" >>device-faults.txt ;;
    # An audit also ends with this status when it finds another's error.
    --recount/1) if was_caught; then echo "$node $SLURM_JOB_ID wrong" >>device-faults.txt; fi ;;
    # A driver may crash the process: by SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE or SIGSEGV.
    */2 | */13[2-69]) echo "$node $SLURM_JOB_ID failed" >>device-faults.txt ;;
  esac
  exit "$status"
}

sbatch_array() {
  local nodes
  nodes=$({ echo "$excluded" && faulty_nodes; } | sed '/^$/d' | paste -s -d ,)
  env "${variables[@]}" "${array_variables[@]}" sbatch --requeue --open-mode=append \
    "${options[@]}" "${array_options[@]}" ${nodes:+"--exclude=$nodes"} "$@"
}

sbatch_merge() {
  env "${variables[@]}" sbatch --requeue --open-mode=append \
    "${options[@]}" ${excluded:+"--exclude=$excluded"} --cpus-per-task=1 "${merge_options[@]}" "$@"
}

# submit JOB STEP SBATCH-OPTION...: sets `job` to its id, and `said` to Slurm's words. Each step runs this same script.
submit() {
  said=$("$1" "${@:3}" --parsable --job-name="$name" --chdir="$PWD" slurm-count.sh "$2" 2>&1) || return
  grep '^sbatch: ' <<<"$said" >&2
  job=$(cut -d ';' -f 1 <<<"$said" | grep -x '[0-9][0-9]*')
}

# Sets `jobs` to the folder's queued and running jobs, as "ID SHARD". A merge's shard is N/A.
read_queue() {
  said=$(squeue --all --noheader --array --name="$name" --format='%F %K' 2>&1) || return
  # A withdrawn job stays in the queue while it ends.
  jobs=$(awk -v withdrawn=" $withdrawn " '/^[0-9]+ / && !index(withdrawn, " " $1 " ")' <<<"$said")
}

queued_arrays() { awk 'NF && $2 != "N/A" { print $1 }' <<<"$jobs" | sort -u; }

# without LINES: leaves these out of standard input.
without() { grep -vxF -f <(echo "$1") || true; }

not_queued() { printf '%s\n' "$@" | without "$(cut -d ' ' -f 2 <<<"$jobs")" | sed '/^$/d'; }

# wait_or_give_up WHAT: waits if what Slurm `said` may pass.
wait_or_give_up() {
  if [[ $said =~ $CONTROLLER_IS_BUSY|$QUEUE_IS_FULL ]] && ((++waits <= MOST_WAITS)); then
    echo "warning: trying again in $((15 * waits)) s, as Slurm said: $said" >&2
    sleep $((15 * waits))
    return
  fi
  local advice='' nodes
  nodes=$(faulty_nodes | paste -s -d ,)
  if [[ $said == *'job array'* ]]; then
    advice="Ask for fewer shards than the MaxArraySize that 'scontrol show config' gives."
  elif [[ $said =~ $QUEUE_IS_FULL ]]; then
    advice='The count needs room for three jobs in the queue.'
  elif [[ $1 == 'the merge' ]]; then
    advice='The merge asks for one CPU and no GPU. If it needs another partition, add --merge-option=--partition=NAME.'
  elif [[ -n $nodes ]]; then
    advice="Devices failed on $nodes. To use a node again, delete its lines in $PWD/device-faults.txt. $(last_error)"
  elif [[ -n $is_merge ]]; then
    advice='If this site takes no jobs from compute nodes, each round has to be started by hand.'
  fi
  give_up "Slurm refused $1, and said:" "$said" "$advice"
}

await_queue() { until read_queue; do wait_or_give_up 'to list the queue'; done; }

last_error() { grep -Hs '^error: ' "$log"-*.log | grep -v device-faults.txt | tail -n 1; }

# try_to_submit SHARD...: submits those that are not queued, and a merge in the place of any that waits.
try_to_submit() {
  local idle arrays
  idle=$(not_queued "$@" | paste -s -d ,) arrays=$(queued_arrays | paste -s -d :)
  awk '$2 == "N/A" { print $1 }' <<<"$jobs" | xargs -r scancel --state=PENDING 2>/dev/null
  if [[ -n $idle ]]; then
    asked_for='the shards'
    submit sbatch_array "$step" --output="$log-%a.log" "${first_options[@]}" --array="$idle$throttle" || return
    arrays=$job${arrays:+:$arrays}
    echo "submitted job $job for the shards $idle"
  fi
  asked_for='the merge'
  submit sbatch_merge --merge --output=merge.log --dependency="${arrays:+afterany:$arrays,}singleton" || return
  echo "submitted job $job to merge them; 'scancel --name=$name' stops the count"
}

# submit_what_fits SHARD...: submits as many as leave room in the queue for their merge.
submit_what_fits() {
  local fitting=$# fewest=1 earlier asked_for refusal surplus
  earlier=$(queued_arrays)
  if [[ -n $earlier ]]; then fewest=0; fi
  # Slurm may have taken a job although sbatch timed out, so each try goes by the queue.
  until try_to_submit "${@:1:fitting}"; do
    refusal=$said
    if [[ $refusal =~ $QUEUE_IS_FULL ]] && ((fitting > fewest)); then
      fitting=$((fitting * 3 / 4))
      await_queue
      surplus=$(queued_arrays | without "$earlier" | paste -s -d ' ')
      if [[ -n $surplus ]] && xargs scancel <<<"$surplus"; then
        echo "withdrew job $surplus, to leave room for the merge"
        withdrawn+=" $surplus"
      fi
    else
      wait_or_give_up "$asked_for"
      if [[ $refusal =~ $QUEUE_IS_FULL ]]; then fitting=$#; fi
    fi
    await_queue
  done
  if ((fitting < $#)); then echo "the queue is full, so $(($# - fitting)) shards wait for a later round"; fi
}

# Sets `missing` to the audit's unfinished shards, and adds its recounts to `units_done`.
survey_audit() {
  local shard file status
  missing=
  for ((shard = 1; shard <= shards && shard <= audit; shard++)); do
    file=$(audit_file "$shard")
    status=$("$nqueens" status "${file%.ckpt}".*ckpt --format json 2>/dev/null | tail -n 1) || true
    units_done=$((units_done + $(value units_done <<<"$status") + 0))
    if [[ $status != *'"complete":true'* ]]; then missing+=${missing:+,}$shard; fi
  done
}

# An audit is of the runs as they stand. After a recount it starts anew, under another number.
audit_file() { echo "audit-$(<audit-seed.txt)-$audit-${audit_with:+$audit_with-}$1.ckpt"; }

# is_stuck STATE: whether enough rounds began in this same state, which rounds.txt lists for each.
is_stuck() {
  local patience=1
  if [[ -n $devices ]]; then patience=$FRUITLESS_ROUNDS_ON_DEVICES; fi
  [[ $(grep -csxF -e "$1" rounds.txt) -ge $patience ]]
}

# Merges, and sets `step`, `log`, `missing` and `units_done` for the next round. With nothing missing, the count is done.
survey() {
  local status=0 messages
  merged=$("$nqueens" merge ./*.ckpt --output merged.ckpt --shards "$shards" --format json 2>"messages.$$") || status=$?
  messages=$(<"messages.$$")
  rm "messages.$$"
  # A task also counts again what is suspect, and settles what is disputed.
  if [[ $merged == *'"complete":false'* ]]; then
    step=--task log=shard missing=$(value missing_shards <<<"$merged")
    units_done=$(($(value units_done <<<"$merged") + $(value units_checked <<<"$merged")))
    rm -f audit-seed.txt
  elif ((status == 0)); then
    step=--recount log=audit units_done=0
    if [[ ! -s audit-seed.txt ]]; then echo $((RANDOM << 15 | RANDOM)) >audit-seed.txt; fi
    survey_audit
  else
    give_up "nqueens merge ended with status $status; mend the files in $PWD. It said:" "$messages"
  fi
  echo "$messages" >&2
}

# Ends the count, or submits whatever is still to do.
round() {
  local knows_queue=yes state idle
  # The queue is read first, so that a task which ends meanwhile is not taken for a lost one.
  read_queue || knows_queue=''
  rm -f count.txt report.md failed.txt
  survey
  if [[ -z $missing ]]; then
    "$nqueens" report merged.ckpt >report.md || give_up "the count fails a check; see $PWD/report.md"
    value solutions <<<"$merged" | tee count.txt
    return
  fi

  [[ -n $knows_queue ]] || await_queue
  state="$step $units_done $(cksum <<<"$missing")"
  mapfile -t idle < <(not_queued "${missing//,/$'\n'}")
  if [[ -z $is_merge ]]; then
    : >rounds.txt
  elif [[ -n $(queued_arrays) ]]; then
    # A task was requeued, so the round is not over.
    idle=()
  elif is_stuck "$state"; then
    give_up "a whole round finished no unit; see $PWD/$log-*.log." "$(last_error)" 'If the time limit is too short for a unit, raise it.'
  fi
  if ((${#idle[@]} > 0)); then echo "$state" >>rounds.txt; fi
  submit_what_fits "${idle[@]}"
}

is_merge='' withdrawn='' waits=0
case $1 in
  --task | --recount)
    # shellcheck source=/dev/null
    source ./settings.sh
    # Slurm sets the first only if it was asked for CPUs by number.
    export SLURM_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
    shard=$SLURM_ARRAY_TASK_ID
    if [[ $1 == --recount ]]; then
      free_file "$(audit_file "$shard")"
      # Each shard draws its own seed, unless the audit's files were begun with one for all.
      if grep -qs " seed=$(<audit-seed.txt) " audit-*.ckpt; then audit_options+=(--seed "$(<audit-seed.txt)"); fi
      work "$1" "$nqueens" audit merged.ckpt "${audit_options[@]}" --sample "$audit" \
        --shard "$shard/$((shards < audit ? shards : audit))" --checkpoint "$file"
    fi
    work "$1" "$nqueens" count "$size" --plan "$plan" "${count_options[@]}" --shard "$shard/$shards" --checkpoint ./
    ;;
  --merge)
    # shellcheck source=/dev/null
    source ./settings.sh
    is_merge=yes first_options=()
    forget_the_caller
    # The user's token will expire, and a job needs none.
    unset SLURM_JWT
    trap 'give_up "the merge was cancelled, or met its time limit"' TERM
    round
    exit
    ;;
esac

if (($# < 3)); then
  echo "usage: $0 N SHARDS FOLDER [--audit=UNITS] [--audit-with=HOW] [--merge-option=OPTION] [SBATCH OPTION...] [-- COUNT OPTION...]" >&2
  exit 2
fi
size=$1 shards=$2 folder=$3
read_variables
read_options "${@:4}"
read_audit_options
forget_the_caller
nqueens=$(command -v "${NQUEENS:-nqueens}") || refuse 'nqueens is not on the PATH; add it, or name it in NQUEENS'
nqueens=$(realpath "$nqueens") script=$(realpath "$0")
mkdir -p -- "$folder"
if [[ -n $board_file ]]; then cat -- "$board_file" >"$folder/board.txt.new" || refuse 'the board cannot be read'; fi
cd -- "$folder"
name=$(job_name "$size")

pin
if [[ -n $board_file ]]; then
  mv board.txt.new board.txt
  cpu_options+=(--board=board.txt)
fi
count_options=("${cpu_options[@]}" "${device_options[@]}" "${limit_options[@]}")
if [[ $audit == *% ]]; then
  audit=$("$nqueens" merge pin.ckpt --format json 2>/dev/null | value units |
    awk -v percent="${audit%\%}" '{ units = $1 * percent / 100; print int(units) + (units > int(units)) }') || true
fi
# The user may have mended what made devices fail. Only a wrong result is held against a node for good.
if [[ -e device-faults.txt ]]; then sed -i '/ failed$/d' device-faults.txt; fi
ask_for_memory

# The jobs find all that they need in the folder, since a site may export nothing to them.
declare -p PATH nqueens size shards plan name throttle excluded devices audit audit_with variables array_variables \
  options array_options merge_options count_options audit_options >settings.sh.new
mv settings.sh.new settings.sh
cp "$script" slurm-count.sh.new
mv slurm-count.sh.new slurm-count.sh
round
