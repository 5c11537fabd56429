#!/usr/bin/env bash
# Measures the README's figures: trains a new run for ten minutes, and plays it, the built-in network and
# the classical baseline against each other at equal time.
# It takes about 20 minutes on two cores; keep the machine idle. Usage: scripts/headline.sh [SEED]
set -euo pipefail
cd "$(dirname "$0")/.."
seed=${1:-419}
run=runs/headline-$seed
lasca=target/release/lasca

if [ -e "$run" ]; then
    echo "$run exists; remove it or give another seed" >&2
    exit 1
fi
cargo build --release --locked
$lasca train --run "$run" --seed "$seed" --threads 2
match=(--movetime 20 --pairs 100 --seed "$seed" --threads 2)
$lasca bench "$run" alphabeta "${match[@]}"
$lasca bench builtin alphabeta "${match[@]}"
$lasca bench "$run" builtin "${match[@]}"
