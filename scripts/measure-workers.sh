#!/usr/bin/env bash
# Compares two one-thread workers with one two-thread worker, in turns so that a change in the
# machine's speed touches both. Keep the machine idle. Usage: scripts/measure-workers.sh [SECONDS]
set -euo pipefail
lasca=${LASCA:-$(dirname "$0")/../target/release/lasca}
seconds=${1:-10} rounds=3
run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT

# With so large a generation, the inbox does not fill.
"$lasca" train --run "$run" --init builtin --generations 0 --set selfplay.shard_games=200 \
    --set selfplay.min_games=100000 --set selfplay.max_games=100000 >/dev/null 2>&1

# Runs a worker for each thread count given, and prints their games a second in all.
rate() {
    rm -rf "$run/inbox"
    for threads; do
        timeout --preserve-status "$seconds" "$lasca" worker --run "$run" --threads "$threads" 2>/dev/null &
    done | awk -v seconds="$seconds" '{ games += $(NF - 1) } END { print games / seconds }'
}

for ((round = 0; round < rounds; round++)); do
    echo "$(rate 1 1) $(rate 2)"
done | awk '{ two += $1; one += $2; print "two workers " $1 ", one worker " $2 " games/s" }
    END { printf "two workers give %.1f%% of one\n", 100 * two / one }'
