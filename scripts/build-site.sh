#!/usr/bin/env bash
# Writes the browser app as a static site. PLAYER, a run or a checkpoint, replaces the built-in network for its rules.
# It needs Rust's WebAssembly target: from rustup, or else from conda-forge through micromamba.
# Usage: scripts/build-site.sh DIR [PLAYER]
set -euo pipefail
if [ $# -lt 1 ] || [ $# -gt 2 ] || [[ $1 = -* ]]; then
    echo "usage: $0 DIR [PLAYER]" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
wasm=wasm32-unknown-unknown
flags=(--locked --manifest-path "$root/Cargo.toml" --package lasca-site --target-dir "$root/target/site")

if [ ! -d "$(rustc --print target-libdir --target $wasm)" ]; then
    toolchain=$root/target/site/toolchain
    if [ -x "$toolchain/bin/cargo" ] || ! rustup target add $wasm; then
        [ -x "$toolchain/bin/cargo" ] ||
            micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge 'rust>=1.95' rust-std-$wasm
        PATH=$toolchain/bin:$PATH
    fi
fi

export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS='-C target-feature=+simd128'
# Continuous integration lints it with the same toolchain.
[ -z "${LASCA_LINT-}" ] || cargo clippy "${flags[@]}" --profile site --target $wasm -- --deny warnings
cargo build "${flags[@]}" --profile site --target $wasm
[ -z "${LASCA_LINT-}" ] || cargo clippy "${flags[@]}" --example pack -- --deny warnings
cargo run "${flags[@]}" --example pack -- "$root/target/site/$wasm/site/lasca_site.wasm" "$@"
echo "The site is in $1. Any file server can serve it."
