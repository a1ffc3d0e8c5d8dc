#!/usr/bin/env bash
# Times commands in alternation, and prints each one's median user time and its ratio to the
# first's. Alternating spreads a noisy machine's moods over all of them.
#
#   scripts/compare.sh [-r RUNS] 'nqueens 19 -j 1 --no-checkpoint' 'other-counter 19' ...
set -euo pipefail
export LC_ALL=C

runs=5
if [[ ${1:-} == -r ]]; then
  runs=${2:-}
  shift $(($# < 2 ? $# : 2))
fi
if (($# == 0)) || ! [[ $runs =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 [-r RUNS] COMMAND..." >&2
  exit 2
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

TIMEFORMAT='%3U %3R'
for ((run = 1; run <= runs; run++)); do
  for ((i = 1; i <= $#; i++)); do
    echo "run $run of $runs: ${!i}" >&2
    if ! { time bash -c "${!i}" </dev/null >"$scratch/output" 2>&1; } 2>>"$scratch/$i"; then
      echo "error: '${!i}' failed:" >&2
      tail -n 5 "$scratch/output" >&2
      exit 1
    fi
  done
done

# median FILE COLUMN
median() {
  cut -d ' ' -f "$2" "$1" | sort -n |
    awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

first=$(median "$scratch/1" 1)
printf '%10s %10s %10s  %s\n' 'user s' 'wall s' ratio command
for ((i = 1; i <= $#; i++)); do
  user=$(median "$scratch/$i" 1)
  ratio=$(awk -v a="$user" -v b="$first" 'BEGIN { print (b > 0 ? sprintf("%.3f", a / b) : "-") }')
  printf '%10.3f %10.3f %10s  %s\n' "$user" "$(median "$scratch/$i" 2)" "$ratio" "${!i}"
done
