#!/usr/bin/env bash
# Trains to about half a million games and then to ten times as many, and checks that memory, the
# time for a generation and the time to resume have stayed flat. The window is full at both points.
# The games are cheap ones, so that it takes half an hour. Keep the machine idle.
# It needs a release build, jq and GNU time. Usage: scripts/check-long-run.sh [FIRST_GENERATIONS]
set -euo pipefail
lasca=${LASCA:-$(dirname "$0")/../target/release/lasca}
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
run=$home/run first=${1:-95}
cheap=(--set selfplay.simulations=1 --set window.share=1
    --set selfplay.min_games=6000 --set selfplay.max_games=6000 --set learner.reuse=0.1)

# Trains up to a generation, and prints the seconds and the peak megabytes that it took.
train() {
    command time --format '%e %M' --output "$home/time" \
        "$lasca" train --run "$run" --generations "$1" "${cheap[@]}" >/dev/null 2>&1
    awk '{ print $1, int($2 / 1024) }' "$home/time"
}

# Prints a row of the table below, for a run of so many generations.
measure() {
    local memory resume
    memory=$(train "$1" | cut -d ' ' -f 2) && resume=$(train "$1" | cut -d ' ' -f 1) || exit
    tail -n 30 "$run/metrics.jsonl" | jq --slurp --raw-output \
        "[last.games, $memory, (map(.stage_seconds.wall) | add / length * 100 | round / 100), $resume,
          $(du -sm "$run" | cut -f 1)] | @tsv"
}

{ measure "$first"; measure $((10 * first)); } >"$home/rows"
printf 'games\tMB\ts/gen\tresume\tdisk MB\n' | cat - "$home/rows"
# The limits leave room for a machine's drift, and for games that lengthen as play improves.
awk 'NR == 1 { memory = $2; pace = $3; disk = $5 }
    END { exit !($2 < 1.5 * memory && $3 < 1.5 * pace && $4 < 10 && $5 < 3 * disk) }' "$home/rows" ||
    { echo "check-long-run: a figure has grown too much" >&2; exit 1; }
echo "check-long-run: passed"
