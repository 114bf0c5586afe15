#!/usr/bin/env bash
# Detects in shards, and merges them. It runs on GNU parallel, or as a Slurm array with a task for each shard:
#   examples/shards.sh PHOTOS MODEL FOLDER [SHARDS=4]
#   sbatch --wait --array=1-4 --cpus-per-task=8 examples/shards.sh PHOTOS MODEL FOLDER 4 && strawberry dataset FOLDER/shard-*.json
# To use other machines that see the same files, set PARALLEL='--sshlogin a,b --workdir .'.
set -euo pipefail
photos=${1:?name the photos} model=${2:?name a model} out=${3:?name a folder for the shards} count=${4:-4}
mkdir -p "$out"

detect=(strawberry detect "$photos" --model "$model")
if [[ ${SLURM_ARRAY_TASK_ID:-} ]]; then
  "${detect[@]}" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$out/shard-$SLURM_ARRAY_TASK_ID.json" >/dev/null
  exit
fi

# A photo that cannot be read fails its shard, which is still written. The merge refuses if one is not.
rm -f "$out"/shard-[0-9]*.json
status=0
seq "$count" | parallel --quote "${detect[@]}" --threads 1 --shard "{}/$count" --out "$out/shard-{}.json" >/dev/null || status=1
strawberry dataset "$out"/shard-[0-9]*.json
exit $status
