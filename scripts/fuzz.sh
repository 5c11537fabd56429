#!/usr/bin/env bash
# Fuzzes each parser for some seconds, with overflow checks on. An input that fails is left in
# tests/fuzz/artifacts. It needs cargo-fuzz and a C++ compiler. Usage: scripts/fuzz.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60} corpus=tests/fuzz/corpus data=tests/data/format-1

# Writes each of its other arguments as a starting input for a target.
seed() {
    local target=$1 number=0
    mkdir -p "$corpus/$target"
    for text in "${@:2}"; do printf '%b' "$text" >"$corpus/$target/seed-$((++number))"; done
}

seed positions 'e3W d2bb b4bb d4bbbb f4bb d6b w 59' 'b,b,b,b/b,b,b/b,b,b,b/,,/w,w,w,w/w,w,w/w,w,w,w b'
seed moves 'startpos\n9-13' 'c1W b2b d2B b4b d4b g7B\nC1×e3:c5 x a3–c1!?' 'c5ww d6b f6b\nc5-d6-e7*'
seed records "$(head -c 900 $data/games.txt)" 'Berlin, 1911\n(1) 9-13, 17-13-9. {a note} (2. d2xb4) ½-½' \
    '{a} c3-d4 $1 ; b\n({c} c3-b4!? a5xc3 b2xd4 (d2xb4 no)) {d} e5xc3 2-0 [FEN "9W 24b w"]\n\n[FEN "1w 25b"]' \
    '[Position "b6w a3b"] [DrawPlies "2"] [Rules "rejump"] [White "a \\" b"]\nb6-a7 * a3-b2 0-1'
seed ugi 'startpos moves c3-d4 e5xc3' 'fen c3W d4bb g7b w 0 moves c3xe5' \
    'p1time 9223372036854775807 p2time -1 p1inc 5 depth 300 nodes 1 movetime 2 infinite'
seed checkpoints
cp $data/run/checkpoints/000002.ckpt $corpus/checkpoints/
seed atlases
cp tests/data/format-2/small.atlas $corpus/atlases/

# The sanitizers need a nightly compiler, and the parsers have no unsafe code for them to watch.
for target in positions moves records ugi checkpoints atlases; do
    cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --debug-assertions --release "$target" -- \
        -max_total_time="$seconds" -timeout=2 -rss_limit_mb=512 -verbosity=0 -print_final_stats=1
done
echo "fuzz: passed"
