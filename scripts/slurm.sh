#!/usr/bin/env bash
# Submits a trainer and a job array of workers to Slurm. Run it bare for its usage.
# With --sweep, it submits a job array that trains the runs of a sweep.
# The jobs run this same file, with --as-trainer, --as-worker or --as-sweep.
# No `set -u`: before bash 4.4, it refuses an empty array.
set -eo pipefail

usage() {
    cat >&2 <<'END'
usage: slurm.sh --run DIR --generations N --workers N [OPTION]... [-- TRAIN_FLAG...]
       slurm.sh --sweep [OPTION]... -- SWEEP_FLAG...

DIR must be on a disk that every node shares. The jobs requeue themselves at their time limit,
until the run has N generations. $LASCA names the program, if it is not `lasca` on the PATH.

  --trainer-sbatch=OPTION  an sbatch option for the trainer or a sweep's jobs, such as --gres=gpu:1
  --worker-sbatch=OPTION   an sbatch option for the workers alone, such as --partition=cpu
  --worker-flag=FLAG       a flag for `lasca worker`, such as --device=cuda
  any other OPTION         goes to sbatch for every job, such as --time=4:00:00

Examples:
  slurm.sh --run /shared/big --generations 2000 --workers 8 --cpus-per-task=4 -- --config long
  slurm.sh --sweep --time=1:00:00 -- --output /shared/reuse --vary learner.reuse=2,4 --cpu 1h
END
    exit 2
}

# Runs lasca, and sets `status` and `ending`: "itself", "cancelled", or "time" near the time limit.
supervise() {
    # sbatch(1): SLURM_CPUS_PER_TASK is set only with --cpus-per-task, so not for a whole node.
    local threads=(--threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}") child
    [[ " $* " != *" --threads"* ]] || threads=()
    ending=itself status=0
    "$@" "${threads[@]}" &
    child=$!
    trap 'ending="time"; kill -TERM "$child" 2>/dev/null || true' USR1
    trap '[[ $ending == time ]] || ending=cancelled; kill -TERM "$child" 2>/dev/null || true' TERM
    echo "lasca is process $child on $HOSTNAME"
    # A signal ends `wait` early, and the lock is free only once the process has gone.
    until wait "$child"; status=$?; ! kill -0 "$child" 2>/dev/null; do :; done
}

# A checksum of the names of the progress files below a folder. It changes with each generation.
progress_in() { find "$1" -name '*.progress' 2>/dev/null | sort | cksum; }

# Runs lasca on a folder. Near the time limit the job is requeued, unless it has finished no
# generation, since the next try would fare no better.
supervise_training() {
    local job=$1 folder=$2 before
    before=$(progress_in "$folder")
    supervise "${@:3}"
    [[ $ending == time ]] || return
    if [[ $(progress_in "$folder") == "$before" || -z $(find "$folder" -name '*.progress' ! -name 000000.progress | head -n 1) ]]; then
        echo "error: no generation was finished in this job's time; raise --time, or lower selfplay.max_games" >&2
        ending=itself status=1
    else
        scontrol requeue "$job"
    fi
}

as_trainer() {
    supervise_training "$SLURM_JOB_ID" "$@"
    [[ $ending != itself ]] || scancel --user="$(id -un)" --name="lasca-workers-$SLURM_JOB_ID"
    exit "$status"
}

# Succeeds unless squeue shows that a job has gone. It lists the user's jobs, because asking for one
# that has been purged fails in the same way as a controller that does not answer.
may_be_queued() {
    local jobs
    jobs=$(squeue --noheader --user="$(id -un)" --format=%A) || return 0
    grep -qx "$1" <<<"$jobs"
}

as_worker() {
    local trainer=$1
    supervise "${@:2}"
    # A run is quiet while its trainer waits in the queue, and will need its workers again.
    if [[ $ending == time || ($ending == itself && $status == 0) ]] && may_be_queued "$trainer"; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
}

# A task of the array trains one run. The job that follows the array plays them all.
as_sweep() {
    if [[ -z $SLURM_ARRAY_TASK_ID ]]; then
        supervise "$@"
    else
        local folder
        folder=$("$@" --list | awk -F '\t' -v task="$SLURM_ARRAY_TASK_ID" '$1 == task { print $2 }')
        supervise_training "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" "$folder" "$@" --only "$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
}

submit_sweep() {
    local runs array last
    runs=$("$lasca" sweep "$@" --list | wc -l)
    array=$("${sbatch[@]}" --job-name=lasca-sweep --array="1-$runs" "$0" --as-sweep "$lasca" sweep "$@")
    last=$("${sbatch[@]}" --job-name=lasca-verdict --dependency="afterany:${array%%;*}" "$0" --as-sweep "$lasca" sweep "$@")
    echo "runs ${array%%;*}"
    echo "verdict ${last%%;*}"
}

submit() {
    local run='' generations='' workers='' sweep='' every=() trainer_only=() workers_only=() worker_flags=()
    while (($#)) && [[ $1 != -- ]]; do
        case $1 in
            --run | --generations | --workers) (($# > 1)) || usage; printf -v "${1#--}" %s "$2"; shift ;;
            --run=* | --generations=* | --workers=*) local name=${1%%=*}; printf -v "${name#--}" %s "${1#*=}" ;;
            --trainer-sbatch=*) trainer_only+=("${1#*=}") ;;
            --worker-sbatch=*) workers_only+=("${1#*=}") ;;
            --sweep) sweep=yes ;;
            --worker-flag=*) worker_flags+=("${1#*=}") ;;
            -h | --help) usage ;;
            *) every+=("$1") ;;
        esac
        shift
    done
    (($# == 0)) || shift
    [[ -n $sweep || (-n $run && $generations =~ ^[1-9][0-9]*$ && $workers =~ ^[1-9][0-9]*$) ]] || usage

    local lasca trainer array
    lasca=$(command -v "${LASCA:-lasca}") || { echo "error: cannot find lasca; set LASCA to its path" >&2; exit 1; }
    lasca=$(realpath -- "$lasca")
    local sbatch=(sbatch --parsable --requeue --open-mode=append --signal=B:USR1@60 "${every[@]}")
    if [[ -n $sweep ]]; then
        ((${#workers_only[@]} + ${#worker_flags[@]} == 0)) && [[ -z $run$generations$workers ]] ||
            { echo "error: a sweep has no workers, and its flags after -- give its folder and budget" >&2; exit 2; }
        sbatch+=("${trainer_only[@]}")
        submit_sweep "$@"
        return
    fi
    run=$(realpath -m -- "$run")
    trainer=$("${sbatch[@]}" --job-name=lasca-trainer "${trainer_only[@]}" "$0" --as-trainer "$run" \
        "$lasca" train --run "$run" --generations "$generations" "$@")
    trainer=${trainer%%;*}
    array=$("${sbatch[@]}" --job-name="lasca-workers-$trainer" --array="1-$workers" --dependency="after:$trainer" \
        "${workers_only[@]}" "$0" --as-worker "$trainer" "$lasca" worker --run "$run" "${worker_flags[@]}") ||
        { scancel "$trainer"; exit 1; }
    echo "trainer $trainer"
    echo "workers ${array%%;*}"
}

case ${1:-} in
    --as-trainer) set +e; as_trainer "${@:2}" ;;
    --as-worker) set +e; as_worker "${@:2}" ;;
    --as-sweep) set +e; as_sweep "${@:2}" ;;
    *) submit "$@" ;;
esac
