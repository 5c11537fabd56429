#!/usr/bin/env bash
# Installs the last commit as a user would, uses it from an empty folder, and builds a program on its
# crates. It also installs the Python package from git, and builds the packages.
# It needs curl and jq. From cold it compiles burn several times, in about half an hour of one core;
# set CARGO_TARGET_DIR to keep that work.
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
    lasca openings --moves c3-d4 e5xc3 b2xd4 | grep Berlin
    lasca puzzles --count 1 --json | jq --raw-output '.solution[range(0; .plies; 2)]' |
        lasca puzzles --games games | grep 'Solved without help'

    coproc server { exec lasca serve --port 0 --no-open --games games; }
    trap 'kill "$server_PID"' EXIT
    read -r address <&"${server[0]}"
    curl --fail --silent "${address/\?/puzzles.js?}" | grep --count puzzlesPage
    curl --fail --silent "${address/\?/api/puzzles?}" | jq --exit-status '.puzzles[0].credit == "unaided"'
)

# The program in the manual, as a project of its own.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" docs/architecture.md; }
mkdir -p "$home/outside/src"
{
    printf '[package]\nname = "outside"\nedition = "2024"\n'
    block toml | sed "s|URL|file://$PWD|"
} >"$home/outside/Cargo.toml"
block rust >"$home/outside/src/main.rs"
cargo run --release --manifest-path "$home/outside/Cargo.toml" | grep '^Elo +'

python3 -m venv "$home/python"
"$home/python/bin/pip" install --quiet "git+file://$PWD#subdirectory=crates/python"
"$home/python/bin/python" -c 'import lasca; assert lasca.match("builtin", "random", pairs=5).score > 0.9'

cargo package --workspace --exclude lasca-python --exclude lasca-site --locked
echo "check-install: passed"
