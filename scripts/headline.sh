#!/usr/bin/env bash
# Trains a new run for ten minutes and plays it against the classical baseline at equal time.
# It takes about a quarter of an hour; keep the machine idle. Usage: scripts/headline.sh [SEED]
set -euo pipefail
cd "$(dirname "$0")/.."
seed=${1:-1}
run=runs/headline-$seed

if [ -e "$run" ]; then
    echo "$run exists; remove it or give another seed" >&2
    exit 1
fi
cargo build --release --locked
target/release/lasca train --run "$run" --seed "$seed" --threads 2
target/release/lasca bench "$run" alphabeta --movetime 20 --pairs 200 --seed "$seed" --threads 2
