#!/usr/bin/env bash
# Checks and times each network family on a device, with a program that is built for it.
# With no GPU, `vulkan` and `wgpu` run on Mesa's software device (Debian's mesa-vulkan-drivers).
# Usage: scripts/check-gpu.sh [vulkan|metal|wgpu|cuda] [PROGRAM [--full-precision]]
# Without PROGRAM it first builds one in target/gpu, which leaves the default build as it is.
set -euo pipefail
backend=${1:-wgpu}
if [ $# -ge 2 ]; then
    lasca=$2
else
    root=$(cd "$(dirname "$0")/.." && pwd)
    cargo build --release --locked --features "$backend" --manifest-path "$root/Cargo.toml" --target-dir "$root/target/gpu"
    lasca=$root/target/gpu/release/lasca
fi
device=(--device "$backend" "${@:3}")
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT
SECONDS=0

# Few and short games in small batches, because a device compiles and tunes its kernels for each size
# of batch, and a software device is slow at that.
small=(--config smoke --set selfplay.min_games=24 --set selfplay.max_games=24 --set selfplay.batch=8
    --set selfplay.forks=0 --set selfplay.simulations=1 --set selfplay.max_plies=30
    --set learner.batch=256 --set learner.policy_share=1
    --set gate.max_pairs=2 --set gate.simulations=1 --set ladder.pairs=0)
for family in patterns sparse tower; do
    echo "== $family"
    shape=(--set "network.family=$family")
    [[ $family != tower ]] || shape+=(--set network.width=16 --set network.blocks=1)
    "$lasca" train --run "$runs/$family" "${device[@]}" --generations 2 "${small[@]}" "${shape[@]}"
    # What the device trained must go on on the CPU.
    "$lasca" train --run "$runs/$family" --device cpu --generations 3
    # This fails if the device's outputs or gradients are not the CPU's.
    "$lasca" speed --player "$runs/$family@3" "${device[@]}" --for 250ms
done

echo "== a sparse network taught by the tower"
"$lasca" train --run "$runs/student" --teacher "$runs/tower@3" "${device[@]}" --generations 1 "${small[@]}" \
    --set selfplay.min_games=6 --set selfplay.max_games=6

echo "== the gpu preset, at its full size"
if "$lasca" train --run "$runs/full" --config gpu "${device[@]}" --generations 0 2>&1 | grep 'software and no GPU' > /dev/null; then
    echo "not timed on a software device"
else
    "$lasca" speed --player "$runs/full" "${device[@]}"
fi
echo "check-gpu: passed in $SECONDS seconds"
