#!/usr/bin/env bash
# Checks webgpu and tensorflow against the CPU on a Linux x64 machine with no GPU. It installs Mesa's software Vulkan,
# libtensorflow and the TensorFlow.js binding into FOLDER (once), and needs micromamba, make, g++ and Python for that.
#   bench/devices/without-gpu.sh FOLDER
set -euo pipefail
folder=$(realpath -m "${1:?name a folder to install into}")
cd "$(dirname "$0")/../.."
conda=$folder/conda modules=$folder/node_modules
binding=$modules/@tensorflow/tfjs-node-gpu

[[ -e $conda/lib/libtensorflow.so ]] ||
  micromamba create -qy -p "$conda" -c conda-forge mesa-lavapipe libvulkan-loader 'libtensorflow=2.19.*=cpu*'

if [[ ! -d $binding/lib ]]; then
  # The binding's own install script would download an old TensorFlow.
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund @tensorflow/tfjs-node-gpu@4.22.0
  ln -sfn "$conda" "$binding/deps"
  node_folder=$(node -p 'path.resolve(process.execPath, "../..")')
  (cd "$binding" && npm_config_nodedir=$node_folder npm exec --prefix "$folder" -- node-pre-gyp rebuild)
fi

export NODE_PATH=$modules LD_LIBRARY_PATH=$conda/lib VK_DRIVER_FILES=$conda/share/vulkan/icd.d/lvp_icd.x86_64.json
node bench/devices/parity.js webgpu tensorflow
