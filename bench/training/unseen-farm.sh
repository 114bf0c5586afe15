#!/usr/bin/env bash
# The bundled model's recipe without open-field, scored on that farm.
# Usage: bench/training/unseen-farm.sh DATA WORK [TRAIN_FLAGS]    DATA holds luke/ and open-field/; WORK is a new folder
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
strawberry() { node "$root/bin/run.js" "$@"; }
data=$1 work=$2
shift 2
[ $# -gt 0 ] || set -- --epochs 320 --minutes 600

node "$root/models/backgrounds.js" "$work/backgrounds"
strawberry dataset "$data/open-field" --rename unripe=ripe --classes ripe >"$work/field.json"
strawberry dataset "$data/luke" "$work/backgrounds" |
  strawberry train --from scratch --size 640 --out "$work/run" "$@" |
  strawberry reparam --int8 --max-drop 0.005 |
  strawberry evaluate --data "$work/field.json" --split val
