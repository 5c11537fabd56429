#!/usr/bin/env bash
# Installs the last commit as a user would, uses it from an empty folder, and builds the packages.
# From cold it compiles burn three times; set CARGO_TARGET_DIR to keep that work.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

cargo install --locked --git "file://$PWD" --root "$home" lasca
mkdir "$home/empty"
(
    cd "$home/empty"
    PATH=$home/bin:$PATH
    lasca train --config smoke --generations 3
    lasca bench runs/default builtin --nodes 100 --pairs 5
    printf 'c3-d4\nhint\nquit\n' | lasca play --plain --level easy | grep e5xc3
)
cargo package --workspace --locked
echo "check-install: passed"
