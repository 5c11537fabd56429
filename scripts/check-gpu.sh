#!/usr/bin/env bash
# Checks the GPU code. It is too slow for CI, so run it whenever crates/learn changes.
# With no GPU, `wgpu` runs on Mesa's software Vulkan device (Debian's mesa-vulkan-drivers).
# Usage: scripts/check-gpu.sh [wgpu|cuda]
set -euo pipefail
cd "$(dirname "$0")/.."
backend=${1:-wgpu}
# Another folder keeps the default build as it is.
export CARGO_TARGET_DIR=$PWD/target/gpu
lasca=$CARGO_TARGET_DIR/release/lasca
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

cargo build --release --locked --features "$backend"
cargo test --release --locked --features "$backend" --lib -- --nocapture a_gpu_gives | tee "$runs/tests.txt"
grep -q 'ok. 1 passed' "$runs/tests.txt"

small=(--config smoke --set selfplay.min_games=32 --set selfplay.max_games=32 --set selfplay.simulations=3
    --set gate.max_pairs=8 --set gate.simulations=2 --set ladder.pairs=0)
for family in patterns sparse tower; do
    shape=(--set "network.family=$family")
    [[ $family != tower ]] || shape+=(--set network.width=16 --set network.blocks=1)
    "$lasca" train --run "$runs/$family" --device "$backend" --generations 3 "${small[@]}" "${shape[@]}"
    # What the device trained must go on, and play, on the CPU.
    "$lasca" train --run "$runs/$family" --device cpu --generations 4
    "$lasca" bench "$runs/$family@3" random --nodes 50 --pairs 20
done

# DOCS_RS tells the CUDA backend's build scripts not to download LLVM, which only linking needs.
[[ $backend == cuda ]] || DOCS_RS=1 cargo check --locked --features cuda
echo "check-gpu: passed"
