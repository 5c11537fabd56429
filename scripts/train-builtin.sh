#!/usr/bin/env bash
# Trains the built-in network from random weights and puts it in place for the next build.
# It takes about ten minutes on two cores, and resumes if it is interrupted.
set -euo pipefail
cd "$(dirname "$0")/.."
run=runs/builtin
generation=305

cargo build --release --locked
target/release/lasca train --run "$run" --seed 21 --generations "$generation"
cp "$run/checkpoints/$(printf %06d "$generation").ckpt" crates/cli/player/builtin.ckpt
