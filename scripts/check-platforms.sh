#!/usr/bin/env bash
# Type-checks the program for Windows and for macOS on ARM. Nothing is linked or run.
# The toolchain is conda-forge's, installed under target/ by micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
toolchain=$PWD/target/platforms/toolchain

[[ -x $toolchain/bin/cargo ]] ||
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge 'rust>=1.95' "${targets[@]/#/rust-std-}"
PATH=$toolchain/bin:$PATH RUSTFLAGS='--deny warnings' \
    cargo check --locked --target-dir target/platforms "${targets[@]/#/--target=}"
echo "check-platforms: passed"
