#!/usr/bin/env bash
# Trains the bundled model, in rounds that each have new rendered scenes. docs/model-card.md says where the photos come from.
# Usage: models/train.sh DATA WORK [START]
#   DATA holds luke/, luke-peduncles/, open-field/, not-strawberries/ and, for the thresholds alone, measure-only/.
#   START is a checkpoint, or scratch. ROUNDS, SCENES and EPOCHS in the environment set the length, and LR the learning rate.
# Run it again to go on where it stopped. On another machine, keep DATA and WORK in the same places relative to each other.
set -euo pipefail
models=$(cd "$(dirname "$0")" && pwd)
strawberry() { node "$models/../bin/run.js" "$@"; }
data=$1 work=$2 start=${3:-scratch}

mkdir -p "$work"
node "$models/photos.js" "$data" >"$work/photos.json"
for round in $(seq "${ROUNDS:-2}"); do
  scenes=$work/scenes-$round run=$work/run-$round
  if [[ -e $run/last.safetensors ]]; then
    strawberry train --resume "$run" >/dev/null
  else
    strawberry synth --count "${SCENES:-2400}" --seed "$round" --backgrounds "$work/photos.json" --out "$scenes" --force >/dev/null
    node "$models/mix.js" "$scenes" "$work/photos.json" |
      strawberry train --from "$start" --rendered 0 --lr "${LR:-0.01}" --size 640 --epochs "${EPOCHS:-25}" --seed "$round" --out "$run" >/dev/null
  fi
  start=$run
done

strawberry reparam "$run" --int8 --max-drop 0.005 --force >/dev/null
node "$models/publish.js" "$run" "$data"
