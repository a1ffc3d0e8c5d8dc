#!/usr/bin/env bash
# Measures the CSV files and plots in results/ again, on this machine. Run nothing else meanwhile.
# It takes about 5 minutes on two cores, and needs gnuplot.
set -euo pipefail
cd "$(dirname "$0")/.."
gnuplot --version # If it is missing, fail before the measuring.
cargo build --locked --release
PATH=$(realpath "${CARGO_TARGET_DIR:-target}/release"):$PATH

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
machine=$(nqueens bench 8 --threads 1 --runs 1 2>/dev/null | sed -n 2p)
version=$(nqueens --version)

# record FILE COMMAND...: the commands' CSV under one header, after comments that say what made it.
# A count that differs from the published one fails the script.
record() {
  {
    echo "# $machine; $version; $(date -u +%F)"
    printf '# %s\n' "${@:2}"
    for command in "${@:2}"; do bash -c "$command" || exit; done | awk 'NR == 1 { header = $0; print } $0 != header'
  } >"$fresh/$1"
}

count='--no-checkpoint --format csv'
levels=()
for level in scalar neon avx2 avx512bw avx512; do
  if nqueens 1 -q --simd "$level" >/dev/null 2>&1; then levels+=("$level"); fi
done
by_level=()
for level in "${levels[@]}"; do
  by_level+=("nqueens 12..17 --method rows --simd $level -j 1 $count")
  by_level+=("nqueens 12..20 --method checkerboard --simd $level -j 1 $count")
done

record sequence.csv "nqueens 1..22 $count"
record methods.csv "${by_level[@]}"
(cd "$fresh" && record scaling.csv 'nqueens bench 19 --runs 7 --format csv --plot scaling.svg')

series=()
for method in rows checkerboard; do
  for number in "${!levels[@]}"; do
    level=${levels[number]}
    dash=$([[ $method == rows ]] && echo 2 || echo 1)
    series+=("'< grep ,$method,$level, methods.csv' using 1:6 with linespoints
      linecolor $((number + 1)) dashtype $dash pointtype $((9 - 2 * dash)) pointsize 0.6 linewidth 2 title '$method, $level'")
  done
done
(cd "$fresh" && gnuplot) <<END
set terminal svg size 900,480 font 'sans-serif,13' background 'white' noenhanced
set output 'time.svg'
set title "One thread, from methods.csv\n$machine"
set datafile separator ','
set xlabel 'n'
set ylabel 'seconds'
set logscale y
set xtics 1
set grid
set key outside right top
plot $(IFS=, && echo "${series[*]}" | tr '\n' ' ')
END

rm -f results/*.csv results/*.svg
mkdir -p results
mv "$fresh"/* results
