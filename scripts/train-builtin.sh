#!/usr/bin/env bash
# Trains a network from random weights and puts it in place as a built-in one for the next build.
# If it is interrupted, it resumes for the time given. It needs jq.
# Usage: scripts/train-builtin.sh [TIME [classic|rejump]]
set -euo pipefail
cd "$(dirname "$0")/.."

case ${2:-classic} in
classic) run=runs/builtin flags=(--seed 37) pack=(cat) file=builtin.ckpt ;;
# gzip keeps this one under 4 MB.
rejump) run=runs/builtin-rejump flags=(--rules rejump --seed 33) pack=(gzip -9 -n) file=builtin-rejump.ckpt.gz ;;
*)
    echo "the rules are classic or rejump, not $2" >&2
    exit 2
    ;;
esac

cargo build --release --locked
target/release/lasca train --run "$run" --for "${1:-6h}" --config long "${flags[@]}"
best=$(target/release/lasca status "$run" --json | jq --raw-output .best)
"${pack[@]}" <"$best" >"crates/cli/player/$file"
