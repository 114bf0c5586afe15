#!/usr/bin/env bash
# Installs the committed package as the README says, and runs it, with the Node and npm that are first on the PATH.
# Usage: scripts/check-install.sh pack|git
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ONNXRUNTIME_NODE_INSTALL=skip npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
echo "Installing by ${1:?name a way to install: pack or git}, on Node $(node --version) and npm $(npm --version)"

git clone --quiet "$checkout" "$work/clone"
mkdir "$work/project"
cd "$work/project"
if [[ $1 == pack ]]; then
  (cd ../clone && npm pack --loglevel=error --pack-destination .. >/dev/null)
  npm install --loglevel=error ../strawberry-*.tgz
else
  npm install --loglevel=error --allow-git=root "git+file://$work/clone"
fi

under() {
  local megabytes
  megabytes=$(($(du -sk "$1" | cut -f 1) * 1024 / 1000000))
  echo "$1 takes $megabytes MB, of at most $2"
  ((megabytes < $2))
}
under node_modules 400

node --input-type=module -e "
  import {drawDataset} from '$checkout/fixtures/field.js'
  await drawDataset('photos', {train: 4, val: 2}, {width: 96, height: 64})"
PATH=$PWD/node_modules/.bin:$PATH
strawberry synth --count 2 --out scenes </dev/null >/dev/null
scene=$(find "$PWD/scenes" -name '*.jpg' | sort | head -n 1)
strawberry split photos </dev/null |
  strawberry train --size 64 --epochs 1 --batch 4 --from scratch --width 0.125 --threads 1 |
  strawberry reparam --int8 --max-drop 1 |
  strawberry evaluate --report report >evaluation.json
test -s report/index.html

# The slim copy must stand alone, and find what the whole package finds.
strawberry detect "$scene" --model berry --confidence 0.05 </dev/null >found.json
node node_modules/strawberry/examples/deploy.js ../deployed
cd ../deployed
under "$PWD" 100
slim() { node node_modules/strawberry/bin/run.js "$@"; }
slim detect "$scene" "$checkout/fixtures/turned.heic" --stages --draw seen </dev/null | slim count --csv
node --input-type=module -e "
  import assert from 'node:assert'
  import {readFileSync} from 'node:fs'
  import {loadDetector} from 'strawberry'
  const {boxes} = await (await loadDetector('berry', {confidence: 0.05})).detect('$scene')
  assert.ok(boxes.length > 0)
  assert.deepEqual(boxes, JSON.parse(readFileSync('../project/found.json')).images[0].boxes)"
echo "Installing by $1 works."
