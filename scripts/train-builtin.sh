#!/usr/bin/env bash
# Trains the built-in network from random weights and puts it in place for the next build.
# It takes about two hours on two cores, and resumes if it is interrupted.
set -euo pipefail
cd "$(dirname "$0")/.."
run=runs/builtin
generation=663

cargo build --release --locked
target/release/lasca train --run "$run" --config long --seed 31 --generations "$generation"
cp "$run/checkpoints/$(printf %06d "$generation").ckpt" crates/cli/player/builtin.ckpt
