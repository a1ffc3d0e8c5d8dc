#!/usr/bin/env bash
# Counts a board as a Slurm job array, and merges the shards when they have ended.
#
#   scripts/slurm-count.sh N SHARDS FOLDER [SBATCH OPTION...]
#   scripts/slurm-count.sh 28 500 q28 --cpus-per-task=32 --time=24:00:00
#
# Run the same command again at any time: it submits only the shards that still lack units, and
# those resume. The count ends up in FOLDER/count.txt. All nodes must see FOLDER, and have
# `nqueens` on the PATH or named in NQUEENS.
set -euo pipefail
nqueens=${NQUEENS:-nqueens}

# Slurm runs this same file for each task and for the merge, in FOLDER.
case ${1:-} in
  --task)
    # `exec` lets Slurm's SIGTERM reach the count. The number of shards is passed in, because
    # SLURM_ARRAY_TASK_COUNT is smaller when only some are submitted.
    exec "$nqueens" count "$2" --plan "$4" --shard "$SLURM_ARRAY_TASK_ID/$3" \
      --checkpoint "shard-$SLURM_ARRAY_TASK_ID.ckpt"
    ;;
  --merge)
    count=$("$nqueens" merge ./*.ckpt -o merged.ckpt)
    echo "$count" >count.txt
    exit
    ;;
esac

if (($# < 3)); then
  echo "usage: $0 N SHARDS FOLDER [SBATCH OPTION...]" >&2
  exit 2
fi
size=$1 shards=$2 folder=$3
shift 3
script=$(realpath "$0")
NQUEENS=$(realpath "$(command -v "$nqueens")")
export NQUEENS
mkdir -p -- "$folder"
cd -- "$folder"

# attempt COMMAND...: like running it, but an unfinished count is no failure.
attempt() {
  status=0
  said=$("$@" 2>&1) || status=$?
  if ((status != 0 && status != 3)); then
    echo "$said" >&2
    exit "$status"
  fi
}

# An empty checkpoint pins the board, the plan and the number of shards for this folder.
attempt "$NQUEENS" count "$size" --shard "1/$shards" --checkpoint pin.ckpt --threads 1 --time-limit 1ns
plan=$("$NQUEENS" status pin.ckpt --format json | sed 's/.*"plan":"\([^"]*\)".*/\1/')

attempt "$NQUEENS" merge ./*.ckpt
if ((status == 0)); then
  "$BASH" "$script" --merge
  cat count.txt
  exit
fi
missing=$(sed -n "s/^missing shards of $shards: //p" <<<"$said")

# The merge waits for every earlier job with this name, from earlier submissions too.
name=nqueens-$size-$(pwd -P | cksum | cut -d ' ' -f 1)
sbatch --cpus-per-task=1 --output='shard-%a.log' --open-mode=append "$@" --job-name="$name" \
  --array="${missing:-1-$shards}" "$script" --task "$size" "$shards" "$plan"
sbatch --output=merge.log --open-mode=append "$@" --job-name="$name" --cpus-per-task=1 \
  --dependency=singleton "$script" --merge
