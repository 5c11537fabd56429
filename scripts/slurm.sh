#!/usr/bin/env bash
# Submits a trainer and a job array of workers to Slurm. Run it bare for its usage.
# The jobs run this same file, with --as-trainer or --as-worker.
# No `set -u`: before bash 4.4, it refuses an empty array.
set -eo pipefail

usage() {
    cat >&2 <<'END'
usage: slurm.sh --run DIR --generations N --workers N [OPTION]... [-- TRAIN_FLAG...]

DIR must be on a disk that every node shares. The jobs requeue themselves at their time limit,
until the run has N generations. $LASCA names the program, if it is not `lasca` on the PATH.

  --trainer-sbatch=OPTION  an sbatch option for the trainer alone, such as --gres=gpu:1
  --worker-flag=FLAG       a flag for `lasca worker`, such as --device=cuda
  any other OPTION         goes to sbatch for every job, such as --time=4:00:00

Example:
  slurm.sh --run /shared/big --generations 2000 --workers 8 --cpus-per-task=4 -- --config long
END
    exit 2
}

# Runs lasca, and sets `status` and `ending`: "itself", "cancelled", or "time" near the time limit.
supervise() {
    local threads=(--threads "${SLURM_CPUS_PER_TASK:-1}") child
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

as_trainer() {
    supervise "$@"
    case $ending in
        time) scontrol requeue "$SLURM_JOB_ID" ;;
        itself) scancel --user="$(id -un)" --name="lasca-workers-$SLURM_JOB_ID" ;;
    esac
    exit "$status"
}

as_worker() {
    local trainer=$1
    supervise "${@:2}"
    # A run is quiet while its trainer waits in the queue, and will need its workers again.
    if [[ $ending == time ]] ||
        [[ $ending == itself && $status == 0 && -n $(squeue --noheader --jobs="$trainer" 2>/dev/null) ]]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
}

submit() {
    local run='' generations='' workers='' every=() trainer_only=() worker_flags=()
    while (($#)) && [[ $1 != -- ]]; do
        case $1 in
            --run | --generations | --workers) (($# > 1)) || usage; printf -v "${1#--}" %s "$2"; shift ;;
            --run=* | --generations=* | --workers=*) local name=${1%%=*}; printf -v "${name#--}" %s "${1#*=}" ;;
            --trainer-sbatch=*) trainer_only+=("${1#*=}") ;;
            --worker-flag=*) worker_flags+=("${1#*=}") ;;
            -h | --help) usage ;;
            *) every+=("$1") ;;
        esac
        shift
    done
    (($# == 0)) || shift
    [[ -n $run && $generations =~ ^[1-9][0-9]*$ && $workers =~ ^[1-9][0-9]*$ ]] || usage

    local lasca trainer array
    lasca=$(command -v "${LASCA:-lasca}") || { echo "error: cannot find lasca; set LASCA to its path" >&2; exit 1; }
    lasca=$(realpath -- "$lasca") run=$(realpath -m -- "$run")
    local sbatch=(sbatch --parsable --requeue --open-mode=append --signal=B:USR1@60 "${every[@]}")
    trainer=$("${sbatch[@]}" --job-name=lasca-trainer "${trainer_only[@]}" "$0" --as-trainer \
        "$lasca" train --run "$run" --generations "$generations" "$@")
    trainer=${trainer%%;*}
    array=$("${sbatch[@]}" --job-name="lasca-workers-$trainer" --array="1-$workers" --dependency="after:$trainer" \
        "$0" --as-worker "$trainer" "$lasca" worker --run "$run" "${worker_flags[@]}") ||
        { scancel "$trainer"; exit 1; }
    echo "trainer $trainer"
    echo "workers ${array%%;*}"
}

case ${1:-} in
    --as-trainer) set +e; as_trainer "${@:2}" ;;
    --as-worker) set +e; as_worker "${@:2}" ;;
    *) submit "$@" ;;
esac
