#!/usr/bin/env bash
# Trains a network from random weights and puts it in place as the built-in one for the next build.
# If it is interrupted, it resumes for the time given. Usage: scripts/train-builtin.sh [TIME]
set -euo pipefail
cd "$(dirname "$0")/.."
run=runs/builtin

cargo build --release --locked
target/release/lasca train --run "$run" --config long --seed 31 --for "${1:-6h}"
cp "$(target/release/lasca status "$run" --json | jq --raw-output .best)" crates/cli/player/builtin.ckpt
