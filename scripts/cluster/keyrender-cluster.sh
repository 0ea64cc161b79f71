# What keyrender-parallel and keyrender-slurm share. They source it; it is not a command.
# shellcheck shell=bash disable=SC2034 # the scripts use the variables

name=${0##*/}

usage() {
    (($# == 0)) || echo "$name: $1" >&2
    echo "usage: $name SHARDS FOLDER VIDEO [${engine_name:?} OPTION]... -- KEYRENDER FLAG..." >&2
    exit 2
}

# Sorts keyrender's flags into those for every step, and those for the last step alone.
sort_flags() {
    for_all=() for_last=()
    while (($# > 0)); do
        case $1 in
        --out | --sheet)
            (($# > 1)) || usage "$1 needs a value"
            for_last+=("$1" "$2")
            shift
            ;;
        --out=* | --sheet=* | --json | --stats) for_last+=("$1") ;;
        --shard | --shard=* | --time | --time=*) usage "${1%%=*} cannot be given to a cluster" ;;
        *) for_all+=("$1") ;;
        esac
        shift
    done
}

# Sets `shards`, `folder`, `engine` (its options), and two commands: `shard_command`, which lacks
# only --shard, and `last_command`.
read_arguments() {
    (($# >= 4)) || usage
    [[ $1 =~ ^[1-9][0-9]{0,5}$ ]] || usage "SHARDS must be a number from 1 to 999999, not '$1'"
    shards=$1 folder=$2
    local frames=$2/frame_%04d.png video=$3
    if [[ ${2,,} == *.png || ${2,,} == *.exr ]]; then
        frames=$2 folder=$(dirname -- "$2")
        [[ ${2##*/} == *[%#]* ]] || usage "'$2' needs a frame number, as in frame_%04d.exr"
    fi
    shift 3
    engine=()
    while (($# > 0)) && [[ $1 != -- ]]; do
        engine+=("$1")
        shift
    done
    shift || usage "keyrender's flags go after --"
    sort_flags "$@"
    shard_command=("${KEYRENDER:-keyrender}" "${for_all[@]}" --resume --out "$frames")
    last_command=("${shard_command[@]}" --out "$video" --own-sheet "${for_last[@]}")
}

# A mistake must fail here and now: not in every shard, nor after all of them.
check_job() {
    "${last_command[@]}" --dry-run --quiet >&2
}
