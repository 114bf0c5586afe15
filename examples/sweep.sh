#!/usr/bin/env bash
# Trains once for each row, and compares them on val. It runs on GNU parallel, or as a Slurm array with a task for each row:
#   examples/sweep.sh architectures|focal SOURCE FOLDER [flags for train]
#   sbatch --wait --array=1-4 --cpus-per-task=8 examples/sweep.sh architectures SOURCE FOLDER && strawberry compare FOLDER/row-*.json
# Split the source first, so that all rows share one split. The same command goes on where it stopped.
# To use other machines that see the same files, set PARALLEL='--jobs 1 --sshlogin a,b --workdir .'.
set -euo pipefail
sweep=${1:?name a sweep: architectures or focal} source=${2:?name the labelled photos} out=${3:?name a folder for the runs}
case $sweep in
  architectures) rows=('--arch '{yolov5s,r-yolo,rt-yolo,rtf-yolo}) ;;
  focal) rows=('--arch rtf-yolo --focal '{0.13,0.25}','{1.4,2}) ;;
  *) echo "$0: there is no sweep $sweep, only architectures and focal" >&2 && exit 2 ;;
esac

row=${ROW:-${SLURM_ARRAY_TASK_ID:-}}
if [[ $row ]]; then
  run=$out/row-$row
  if [[ -f $run/last.safetensors ]]; then
    strawberry train --resume "$run"
  else
    strawberry train "$source" ${rows[row - 1]} "${@:4}" --out "$run"
  fi | strawberry evaluate --split val --out "$run.json" >/dev/null
  exit
fi

# One training fills a machine, so by default they take turns.
seq ${#rows[@]} | PARALLEL=${PARALLEL:---jobs 1} parallel --line-buffer --tag --quote env ROW={} "$0" "$@"
strawberry compare "$out"/row-*.json --markdown
