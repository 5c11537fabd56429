#!/usr/bin/env bash
# Starts a one-node Slurm on loopback and trains through scripts/slurm.sh with three workers. It
# cancels one, kills another and requeues the third and the trainer, then accounts for every game.
# Then it tries a job that is too short for a generation, a failing squeue, and a sweep.
# It needs a release build and Debian's slurmctld, slurmd, slurm-client, munge and jq.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
export LASCA=${LASCA:-$scripts/../target/release/lasca} PATH=$PATH:/usr/sbin
home=$(mktemp -d) daemons=()
export SLURM_CONF=$home/slurm.conf
cd "$home"
# A space and a dollar sign must reach the jobs as they are.
run="$home/the \$run" generations=30 shard_games=25

fail() {
    echo "check-slurm: $*" >&2
    tail -n 15 ./*.out ./*.log >&2
    exit 1
}

await() {
    for _ in {1..900}; do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.2
    done
    fail "timed out waiting for: $*"
}

queue_is_empty() { [[ -z $(timeout 10 squeue --noheader) ]]; }
status() { "$LASCA" status "$run" --json | jq --exit-status "$1"; }

clean_up() {
    timeout 10 scancel --user="$(id -un)" 2>/dev/null || true
    for _ in {1..50}; do if queue_is_empty 2>/dev/null; then break; fi; sleep 0.2; done
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}

start_slurm() {
    local port=$((20000 + RANDOM % 10000)) host
    host=$(hostname -s)
    chmod 755 "$home"
    mkdir state spool
    cat >slurm.conf <<END
ClusterName=check
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END
    (umask 077 && head -c 128 /dev/urandom >munge.key)
    munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
        --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" >munged.log 2>&1 &
    daemons+=($!)
    await test -S munge.socket
    slurmctld -D >slurmctld.log 2>&1 &
    daemons+=($!)
    slurmd -D >slurmd.log 2>&1 &
    daemons+=($!)
    await sh -c 'sinfo --noheader --states=idle | grep idle'
}

trap clean_up EXIT
start_slurm
"$scripts/slurm.sh" --run "$run" --generations $generations --workers 3 --time=10 --worker-sbatch=--comment=own -- \
    --config smoke --workers-only --set selfplay.simulations=40 --set selfplay.shard_games=$shard_games \
    --set retention.generations=0 --set ladder.pairs=0 >jobs.txt
{ read -r _ trainer && read -r _ array; } <jobs.txt
log() { echo "slurm-${array}_$1.out"; }

await status '.workers | length == 3'
[[ $(squeue --noheader --format=%k | grep -c own) == 3 ]] || fail "--worker-sbatch did not reach the workers alone"
scancel "${array}_1"
kill -KILL "$(awk '/^lasca is process/ { print $4 }' "$(log 2)")"
await grep 'was stopped' "$(log 1)"
# This is the signal that Slurm sends near a job's time limit.
scancel --batch --signal=USR1 "$trainer" "${array}_3"
await grep 'Saved at generation' "slurm-$trainer.out"
promotions=$(status .promotions)
await queue_is_empty

grep -q 'resumed at generation' "slurm-$trainer.out" || fail "the trainer was not requeued"
status ".generation == $generations and .promotions > $promotions" >/dev/null ||
    fail "the run did not finish, or promoted nothing after the losses"
[[ ! -e $run/rejected ]] || fail "a shard was set aside"
[[ $(jq .generation "$run/metrics.jsonl") == $(seq $generations) ]] || fail "the metrics have a gap or a repeat"

# Each worker's shards are numbered from 0 without a gap or a repeat, and are all that it handed in.
mapfile -t joined < <(grep -H 'joined as worker' slurm-"$array"_*.out)
((${#joined[@]} == 4)) || fail "the third worker was not requeued"
for line in "${joined[@]}"; do
    id=${line##* } output=${line%%:*}
    found=$(find "$run/shards" "$run/inbox" -name "$(printf %06d "$id")-*.shard" -printf '%f\n' | sort)
    games=$(($(wc -l <<<"$found") * shard_games))
    [[ $found == $(seq -f "$(printf %06d "$id")-%012.0f.shard" 0 $shard_games $((games - 1))) ]] ||
        fail "worker $id has a shard missing or repeated"
    [[ $output == "$(log 2)" ]] || grep -q "Worker $id .* after $games games" "$output" || fail "worker $id lost games"
done
# Every shard that was taken in is whole, and was counted once.
games=$(($(find "$run/shards" -name '*.shard' | wc -l) * shard_games))
status ".games == $games" >/dev/null || fail "the run's count of games is not its shards'"
"$LASCA" export games "$run" --all --output games.txt | grep -q ": $games games" || fail "a shard cannot be read"
echo "check-slurm: $generations generations, $(status .promotions) promotions and $games games, all accounted for"

"$scripts/slurm.sh" --run "$home/slow" --generations 2 --workers 1 --time=10 -- --config smoke \
    --set selfplay.simulations=100000 >jobs.txt
read -r _ trainer <jobs.txt
await grep 'new run' "slurm-$trainer.out"
scancel --batch --signal=USR1 "$trainer"
await queue_is_empty
grep -q 'no generation was finished' "slurm-$trainer.out" || fail "a job that is too short did not say so"

# A worker of a whole node, whose program prints its flags, while the controller does not answer.
mkdir stubs
printf '#!/bin/sh\nexit 1\n' >stubs/squeue
printf '#!/bin/sh\necho scontrol "$@"\n' >stubs/scontrol
chmod +x stubs/*
PATH=$home/stubs:$PATH SLURM_CPUS_ON_NODE=48 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=1 \
    "$scripts/slurm.sh" --as-worker 6 echo >stub.out
grep -q -- '--threads 48' stub.out || fail "a whole node did not get its threads"
grep -q 'scontrol requeue 7_1' stub.out || fail "a failed squeue was taken for a finished trainer"

"$scripts/slurm.sh" --sweep --time=10 --trainer-sbatch=--output=sweep-%A.out -- --output "$home/a sweep" --config smoke --vary learner.reuse=1,2 \
    --seeds 2 --games 200 --pairs 6 >jobs.txt
{ read -r _ && read -r _ last; } <jobs.txt
await queue_is_empty
[[ $(grep -c 'finished already' "sweep-$last.out") == 4 ]] || fail "the array did not train the sweep's runs"
grep -q '^Verdict' "sweep-$last.out" || fail "the sweep has no verdict"
echo "check-slurm: passed"
