# What the papers' scripts share. Each sets the names in capitals, and then reads this file.
# A row is a string of train's flags. Every step leaves a file, and is skipped when that file is there.
set -eo pipefail

usage() {
  cat <<USAGE
Usage: $0 SOURCE [options] [-- more flags for train]
  --out DIR       the study's folder [default: $study]. The same command goes on where it stopped
  --small         quarter width, 320 px, our own recipe, 1 epoch, 2 seeds and the main table
  --epochs N      epochs of every row, over the photos and their copies
  --seeds N       trainings of every row [default: 3]. A verdict needs 2
  --tables LIST   some of: $ALL_TABLES
  --unseen SOURCE also score every row on these labelled photos, such as another farm's
  --keep-split    keep the source's train, val and test, in place of the paper's $RATIOS
USAGE
}

refuse() {
  echo "$0: $1" >&2
  exit "${2:-2}"
}

program=$(cd -P "$(dirname "${BASH_SOURCE[0]}")" && pwd)/../bin/run.js
strawberry() { node "$program" "$@" </dev/null; }

study=$(basename "$0" .sh)
out=$study source= small= epochs= seeds= tables= unseen= ratios=$RATIOS
while (($#)); do
  case $1 in
    --out | --epochs | --seeds | --tables | --unseen)
      [[ $2 ]] || refuse "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    --small) small=yes ;;
    --keep-split) ratios= ;;
    -h | --help) usage && exit ;;
    --) shift && break ;;
    -*) refuse "there is no option $1"$'\n'"$(usage)" ;;
    *) [[ $source ]] && refuse "give one source, not $source and $1" || source=$1 ;;
  esac
  shift
done
[[ $source ]] || refuse "name the labelled photos"$'\n'"$(usage)"
[[ -z $unseen || -e $unseen ]] || refuse "$unseen does not exist" 1

if [[ $small ]]; then
  defaults="width=0.25 size=320 epochs=${epochs:-1}"
  : "${seeds:=2}" "${tables:=$SMALL_TABLES}"
else
  defaults="recipe=paper norm-group=16 size=640 batch=16 epochs=${epochs:-$PAPER_EPOCHS} $PAPER_SETTINGS"
  : "${seeds:=3}" "${tables:=$ALL_TABLES}"
fi
[[ $seeds =~ ^[1-9][0-9]*$ && ${epochs:-1} =~ ^[1-9][0-9]*$ ]] || refuse '--seeds and --epochs take a whole number from 1'
for name in ${tables//,/ }; do
  [[ ,$ALL_TABLES, == *,$name,* ]] || refuse "there is no table $name, only $ALL_TABLES"
done

# From scratch, a seed gives every part that two rows share the same first weights.
settings=("$@")
for setting in $defaults from=scratch; do
  [[ " $* " == *" --${setting%=*}"[\ =]* ]] || settings+=("--$setting")
done

# Rows that were trained in different ways must never meet in one table.
prepare() {
  local record="$study $source ${ratios:-kept} ${settings[*]}"
  if [[ -d $out && ! -f $out/study.txt && $(ls "$out") ]]; then
    refuse "$out holds other files. Choose another --out." 1
  elif [[ -f $out/study.txt && $(<"$out/study.txt") != "$record" ]]; then
    compgen -G "$out/runs/*/seed*/last.safetensors" >/dev/null &&
      refuse "$out was begun with other settings: $(<"$out/study.txt")"$'\n'"  Repeat those, or choose another --out." 1
    rm -f "$out/split.json" "$out/augmented/manifest.json"
  fi
  mkdir -p "$out"
  echo "$record" >"$out/study.txt"
  [[ -f $out/split.json ]] || strawberry split "$source" ${ratios:+--ratios "$ratios"} --out "$out/split.json" >/dev/null
  grep -Eq '"split": ?"test"' "$out/split.json" || refuse "$source gives no test photos, which the tables are measured on" 1
  [[ -f $out/augmented/manifest.json ]] ||
    strawberry augment "$out/split.json" --recipe "$AUGMENTATION" --out "$out/augmented" >/dev/null
}

wanted() { [[ ,$tables, == *,$1,* ]]; }

# run_of ROW SEED
run_of() {
  local name=${1//--/}
  name=${name#arch }
  echo "$out/runs/${name// /-}/seed$2"
}

# score ROW SEED SPLIT trains, fuses and evaluates, and leaves SPLIT.json in the run.
score() {
  local run
  run=$(run_of "$1" "$2")
  if [[ ! -f $run/model.onnx ]]; then
    if [[ -f $run/last.safetensors ]]; then
      strawberry train --resume "$run"
    else
      strawberry train "$out/augmented/manifest.json" $1 "${settings[@]}" --seed "$2" --out "$run" --force
    fi >/dev/null
    strawberry reparam "$run" >/dev/null
  fi
  [[ -f $run/$3.json ]] || strawberry evaluate "$run/model.onnx" --split "$3" --nms-per-class --out "$run/$3.json" >/dev/null
}

# publish NAME DOCUMENT...
publish() {
  local name=$1
  shift
  strawberry compare "$@" --csv --out "$out/$name.csv" --force >/dev/null
  printf '\n## %s\n\n' "$name"
  strawberry compare "$@" --markdown --out "$out/$name.md" --report "$out/$name" --force
}

# table NAME ROW... tests every row against the first. Its rows are timed together, so that their rates compare.
table() {
  local name=$1 row seed evaluations=() models=()
  shift
  wanted "$name" || return 0
  for row; do
    for ((seed = 0; seed < seeds; seed++)); do
      score "$row" $seed test
      evaluations+=("$(run_of "$row" $seed)/test.json")
    done
    models+=("$(run_of "$row" 0)/model.onnx")
  done
  strawberry benchmark "${models[@]}" --out "$out/$name-speed.json" >/dev/null
  publish "$name" "${evaluations[@]}" "$out/$name-speed.json"
  [[ $unseen ]] || return 0
  # These are scored anew each time, as the photos may be others.
  local run runs=("${evaluations[@]%/test.json}")
  for run in "${runs[@]}"; do
    strawberry evaluate "$run/model.onnx" --data "$unseen" --nms-per-class --out "$run/unseen.json" >/dev/null
  done
  publish "$name-unseen" "${runs[@]/%//unseen.json}"
}
