#!/usr/bin/env bash
# Trains a network from random weights and puts it in place as a built-in one for the next build.
# If it is interrupted, it resumes for the time given. It needs jq.
# Usage: scripts/train-builtin.sh [TIME [classic|rejump]]
set -euo pipefail
cd "$(dirname "$0")/.."

case ${2:-classic} in
classic) run=runs/builtin flags=(--seed 37) file=builtin.ckpt.gz ;;
rejump) run=runs/builtin-rejump flags=(--rules rejump --seed 33) file=builtin-rejump.ckpt.gz ;;
*)
    echo "the rules are classic or rejump, not $2" >&2
    exit 2
    ;;
esac

cargo build --release --locked
target/release/lasca train --run "$run" --for "${1:-2h}" --config long "${flags[@]}"
best=$(target/release/lasca status "$run" --json | jq --raw-output .best)
# gzip keeps the file under 4 MB.
gzip -9 -n <"$best" >"crates/players/networks/$file"
