#!/usr/bin/env bash
# Takes a count to its end on a Slurm cluster.
#
#   slurm-count.sh N SHARDS FOLDER [--audit=UNITS] [SBATCH OPTION...] [-- COUNT OPTION...]
#   slurm-count.sh 28 500 q28 --cpus-per-task=32 --time=24:00:00 --array=%50
#   slurm-count.sh 26 50 d26 --exclusive -- --block diagonals
#
# A round is a job array with a task for each unfinished shard, and then a merge. The merge writes
# FOLDER/count.txt, or submits the next round, or gives up and says why in FOLDER/failed.txt.
# With --audit, further rounds first recount so many units, and FOLDER/report.md tells of them.
# The same command is safe at any time: it submits no shard that is queued or running.
#
# All nodes must see FOLDER, and the `nqueens` that is on the PATH or named in NQUEENS.
set -euo pipefail

# value KEY: a number, string or list of numbers from the JSON object on standard input.
value() { sed -n -E "s/.*\"$1\":(\"([^\"]*)\"|\[([0-9,]*)\]|([0-9]+)).*/\2\3\4/p"; }

give_up() {
  echo "error: $1" | tee failed.txt >&2
  exit 1
}

refuse() {
  echo "error: $1" >&2
  exit 2
}

# Jobs would inherit the caller's CPUs and memory, and its filters would hide jobs from the queue.
forget_the_caller() {
  local name
  for name in "${!SLURM_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"; do
    if [[ ! $name =~ ^SLURM_(CONF|CONF_SERVER|JWT|CLUSTERS)$ ]]; then unset "$name"; fi
  done
}

# Sorts the user's options into those for the first array, for every array, and for every job.
read_options() {
  first_options=() array_options=() options=() throttle='' audit=0 has_memory=${SBATCH_MEM_PER_NODE:-}${SBATCH_MEM_PER_CPU:-}
  if [[ -n ${SBATCH_WAIT:+set}${SBATCH_CLUSTERS:+set} ]]; then refuse 'unset SBATCH_WAIT and SBATCH_CLUSTERS'; fi
  while (($# > 0)) && [[ $1 != -- ]]; do
    case $1 in
      --audit | --array | --dependency | --cpus-per-task) set -- "$1=${2:-}" "${@:3}" ;;
      -a | -d | -c) set -- "$1${2:-}" "${@:3}" ;;
    esac
    case $1 in
      --audit=*) audit=${1#*=} ;;
      --array=*%* | -a*%*) throttle=%${1##*%} ;;
      --array=* | -a*) ;;
      --wait | -W) refuse "$1 is not taken, as a count has many rounds; wait for count.txt or failed.txt" ;;
      --clusters* | --cluster | --cluster=* | -M*) refuse "$1 would reach only sbatch; name one cluster in SLURM_CLUSTERS" ;;
      --qui* | -Q | --test* | --wrap* | --help | -h | --usage | --version | -V) refuse "$1 is not taken, as sbatch would give no job's id" ;;
      --dependency=* | -d* | --hold | -H) first_options+=("$1") ;;
      --exclusive* | --cpus-per-task=* | -c*) array_options+=("$1") ;;
      --mem | --mem=* | --mem-per-*) has_memory=yes options+=("$1") ;;
      *) options+=("$1") ;;
    esac
    shift
  done
  read_count_options "${@:2}"
}

# The folder keeps the plan and a copy of any board file, so the jobs need neither from the user.
read_count_options() {
  count_options=() plan_option=() board_file=''
  while (($# > 0)); do
    case $1 in
      --plan | --board) set -- "$1=${2:-}" "${@:3}" ;;
    esac
    case $1 in
      --plan=*) plan_option=("$1") ;;
      --board=*) board_file=${1#*=} ;;
      --dry-run | --format* | --skip-done*) refuse "$1 is not for a count on a cluster" ;;
      *) count_options+=("$1") ;;
    esac
    shift
  done
}

# free_file FILE: sets `file` to that, or to one beside it if a lock is in the way. On NFSv3 a dead
# node's lock outlives it. `held` lists the files that were passed over.
free_file() {
  file=$1 held=()
  while [[ -e $file ]] && { flock --wait 5 --conflict-exit-code 75 "$file" true 2>/dev/null; (($? == 75)); }; do
    held+=("$file")
    file=${1%.ckpt}.${#held[@]}.ckpt
  done
}

# Asks for the memory that a task needs, unless the user has, or this cluster would refuse.
ask_for_memory() {
  if [[ -n $has_memory ]]; then return; fi
  local bytes option
  bytes=$(RAYON_NUM_THREADS=1 "$nqueens" count "$size" --plan "$plan" "${count_options[@]}" \
    --dry-run --sample-time 1ns --format json 2>/dev/null | value projected_memory_bytes)
  option=--mem-per-cpu=$((bytes / 1000000 + 32))M
  if sbatch --test-only "${options[@]}" "${array_options[@]}" "$option" --wrap=true 2>/dev/null; then
    options+=("$option")
  else
    echo "warning: Slurm refuses $option, so each task will fit into what it gets" >&2
  fi
}

# submit STEP SBATCH-OPTION...: prints the job's id. Slurm runs this same script for each step.
submit() {
  sbatch --requeue --open-mode=append "${options[@]}" "${@:2}" --parsable --job-name="$name" --chdir="$PWD" \
    slurm-count.sh "$1" | cut -d ';' -f 1 | grep -x '[0-9][0-9]*'
}

# Lists the folder's queued and running jobs as "ID SHARD". A merge's shard is N/A.
queue() { squeue --all --noheader --array --name="$name" --format='%F %K'; }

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

# An audit is of the runs as they stand. After a recount, it starts anew.
audit_file() { echo "audit-$(<audit-seed.txt)-$audit-$1.ckpt"; }

# round [merge]: merges, and submits whatever is still to do.
round() {
  local jobs merged status=0
  # The queue is read first, so that a task which ends meanwhile is not taken for a lost one.
  until jobs=$(queue); do
    if ((++status == 10)); then give_up 'Slurm does not answer; run the same command again later'; fi
    sleep 30
  done
  status=0
  rm -f count.txt report.md failed.txt
  merged=$("$nqueens" merge ./*.ckpt --output merged.ckpt --shards "$shards" --format json) || status=$?
  local step=--task log=shard units_done missing active idle wanted
  if ((status == 3)); then
    units_done=$(value units_done <<<"$merged") missing=$(value missing_shards <<<"$merged")
    rm -f audit-seed.txt
  elif ((status == 0)) || [[ $status == 1 && -s audit-seed.txt ]]; then
    # An audit that was stopped before its third count of a unit leaves a dispute, which it will settle.
    step=--recount log=audit units_done=$("$nqueens" status merged.ckpt --format json | value units)
    if [[ ! -s audit-seed.txt ]]; then echo $((RANDOM << 15 | RANDOM)) >audit-seed.txt; fi
    survey_audit
    if [[ -z $missing ]]; then
      ((status == 0)) || give_up "the audit found an error; see $PWD/audit-*.log"
      "$nqueens" report merged.ckpt >report.md || give_up "the count fails a check; see $PWD/report.md"
      value solutions <<<"$merged" | tee count.txt
      return
    fi
  else
    give_up "nqueens merge ended with status $status; see its message, and mend the files in $PWD"
  fi

  active=$(awk '$2 != "N/A" { print $1 }' <<<"$jobs" | sort -u | paste -s -d :)
  idle=$(tr , '\n' <<<"$missing" | grep -vxF -f <(cut -d ' ' -f 2 <<<"$jobs") | paste -s -d ,) || true
  if [[ ${1:-} != merge ]]; then
    # This round's merge takes the place of any that waits.
    awk '$2 == "N/A" { print $1 }' <<<"$jobs" | xargs -r scancel --state=PENDING
  elif [[ -n $active ]]; then
    # A task was requeued, so the round is not over.
    idle=
  elif ((units_done <= $(<units-at-start.txt))); then
    give_up "a whole round finished no unit; see $PWD/$log-*.log. If the time limit is too short for a unit, raise it"
  fi

  if [[ -n $idle ]]; then
    echo "$units_done" >units-at-start.txt
    wanted=$(submit "$step" --output="$log-%a.log" "${first_options[@]}" "${array_options[@]}" --array="$idle$throttle") ||
      give_up 'Slurm refused the shards'
    active=$wanted${active:+:$active}
    echo "submitted job $wanted for the shards $idle"
  fi
  wanted=$(submit --merge --output=merge.log --cpus-per-task=1 --dependency="afterany:$active,singleton") ||
    give_up 'Slurm refused the merge'
  echo "submitted job $wanted to merge them; 'scancel --name=$name' stops the count"
}

# The settings of a folder that an earlier release began have none.
count_options=()
case ${1:-} in
  --task | --recount)
    # shellcheck source=/dev/null
    source ./settings.sh
    # Slurm sets the first only if it was asked for CPUs by number.
    export SLURM_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
    shard=$SLURM_ARRAY_TASK_ID
    # `exec` lets Slurm's SIGTERM reach the count.
    if [[ $1 == --recount ]]; then
      free_file "$(audit_file "$shard")"
      exec "$nqueens" audit merged.ckpt --sample "$audit" --seed "$(<audit-seed.txt)" \
        --shard "$shard/$((shards < audit ? shards : audit))" --checkpoint "$file"
    fi
    free_file "shard-$shard.ckpt"
    exec "$nqueens" count "$size" --plan "$plan" "${count_options[@]}" --shard "$shard/$shards" \
      --checkpoint "$file" --skip-done merged.ckpt "${held[@]}"
    ;;
  --merge)
    # shellcheck source=/dev/null
    source ./settings.sh
    first_options=()
    forget_the_caller
    round merge
    exit
    ;;
esac

if (($# < 3)); then
  echo "usage: $0 N SHARDS FOLDER [--audit=UNITS] [SBATCH OPTION...] [-- COUNT OPTION...]" >&2
  exit 2
fi
size=$1 shards=$2 folder=$3
read_options "${@:4}"
forget_the_caller
[[ $audit =~ ^(0|[1-9][0-9]{0,8})$ ]] || refuse "--audit takes a number of units, not '$audit'"
nqueens=$(command -v "${NQUEENS:-nqueens}") || refuse 'nqueens is not on the PATH; add it, or name it in NQUEENS'
nqueens=$(realpath "$nqueens") script=$(realpath "$0")
mkdir -p -- "$folder"
if [[ -n $board_file ]]; then cat -- "$board_file" >"$folder/board.txt.new" || refuse 'the board cannot be read'; fi
cd -- "$folder"
name=nqueens-$size-$(pwd -P | cksum | cut -d ' ' -f 1)

# An empty checkpoint pins the board, the plan and the number of shards for this folder.
said=$(RAYON_NUM_THREADS=1 "$nqueens" count "$size" "${plan_option[@]}" "${count_options[@]}" ${board_file:+--board=board.txt.new} \
  --shard "1/$shards" --checkpoint pin.ckpt --time-limit 1ns 2>&1) ||
  if (($? != 3)); then
    echo "$said" >&2
    exit 2
  fi
if [[ -n $board_file ]]; then
  mv board.txt.new board.txt
  count_options+=(--board=board.txt)
fi
plan=$("$nqueens" status pin.ckpt --format json | value plan)
ask_for_memory

# The jobs find all that they need in the folder, since a site may export nothing to them.
cp "$script" slurm-count.sh.new
mv slurm-count.sh.new slurm-count.sh
declare -p PATH nqueens size shards plan name throttle audit options array_options count_options >settings.sh.new
mv settings.sh.new settings.sh
round
