#!/usr/bin/env bash
# Checks, tunes and times one device, and prints tables for docs/performance.md. It ends within ten
# minutes on any device: a step that would take longer is stopped, and its figure is left out.
# Usage: scripts/measure-gpu.sh NQUEENS [DEVICE]
# NQUEENS is a built binary. DEVICE is a number from --list-devices; the default is the strongest GPU.
# COUNTED, TUNED and PROJECTED choose other boards, and SAMPLE other seconds for a dry run.
set -euo pipefail

nqueens=${1:?usage: $0 NQUEENS [DEVICE]}
device=(--gpu)
if (($# > 1)); then device=(--devices "$2"); fi
counted=${COUNTED:-22 23 24} tuned=${TUNED:-28} projected=${PROJECTED:-26 27 28 29 30} sample=${SAMPLE:-15}
count_seconds=50
# No step starts after this, so that the last one ends in time.
deadline=$((SECONDS + 520))
unset NQUEENS_TUNING

# The value of a key in one line of JSON, without quotes.
value() { sed -n "s/.*\"$1\":\[\{0,1\}\"\{0,1\}\([^\",}]*\).*/\1/p" <<<"$2"; }

# A number over a divisor, to three digits, or a dash.
figure() { awk -v x="$1" -v by="${2:-1}" 'BEGIN { print x + 0 ? sprintf("%.3g", x / by) + 0 : "-" }'; }

# Prints a record. A step that runs out of time prints none; any other failure ends the script.
run() {
  if ((SECONDS < deadline)); then
    timeout 70 "$nqueens" "$@" "${device[@]}" --no-checkpoint --quiet --format json || [[ $? =~ ^(3|124)$ ]]
  fi
}

record=$(run 8)
echo "$(value devices "$record"), with $("$nqueens" --version). OpenCL has:"
echo
"$nqueens" --list-devices | sed 's/^/    /'

printf '\n| n | Count | Published value | Seconds, with the self-test |\n|---|---|---|---|\n'
for n in $counted; do
  record=$(run "$n" --time-limit "$count_seconds")
  if [[ -z $record ]]; then
    echo "| $n | **not checked** | | over $count_seconds |"
  else
    echo "| $n | $(value solutions "$record") | $(value published "$record") | $(figure "$(value seconds "$record")") |"
  fi
done

# Each setting is tried on top of the best so far, and is kept if it gains more than a sample's noise.
printf '\n| NQUEENS_TUNING | Hours for n = %s, projected |\n|---|---|\n' "$tuned"
best='' best_hours=''
for setting in '' rolled=1 group=64 group=256 groups=4 groups=16 registers=128 queues=2; do
  tuning=${best:+$best }$setting
  hours=$(value device_hours "$(NQUEENS_TUNING=$tuning run "$tuned" --dry-run --sample-time "$sample" || true)")
  echo "| ${tuning:-(none)} | $(figure "$hours") |"
  if awk -v new="$hours" -v old="$best_hours" 'BEGIN { exit !(new + 0 && (!(old + 0) || new < 0.95 * old)) }'; then
    best=$tuning best_hours=$hours
  fi
done

printf '\nProjections, with NQUEENS_TUNING="%s":\n\n' "$best"
printf '| n | Hours | Margin, %% | Samples | Longest unit, s | Device memory, GB |\n|---|---|---|---|---|---|\n'
for n in $projected; do
  record=$(NQUEENS_TUNING=$best run "$n" --dry-run --sample-time "$((2 * sample))")
  echo "| $n | $(figure "$(value device_hours "$record")") | $(figure "$(value margin "$record")" 0.01) |" \
    "$(value samples "$record") | $(figure "$(value unit_seconds "$record")") |" \
    "$(figure "$(value device_memory_bytes "$record")" 1e9) |"
done
