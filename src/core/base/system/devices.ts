// Where networks can run.

export const DEVICES = ['cpu', 'cuda', 'webgpu', 'tensorflow'] as const
export type Device = (typeof DEVICES)[number]

/** Those that run ONNX graphs, which are also ONNX Runtime's names for them. */
export type Provider = Exclude<Device, 'tensorflow'>

export interface DeviceOptions {
  /** By default `auto`: the fastest that works. */
  device?: Device | 'auto'
}

export const TENSORFLOW_PACKAGE = '@tensorflow/tfjs-node-gpu'

export const HOW_TO_GET: Record<Device, string> = {
  cpu: 'Install strawberry again.',
  cuda: 'It needs Linux on x64, an NVIDIA driver, CUDA 13 and cuDNN 9, and then: ONNXRUNTIME_NODE_INSTALL=cuda12 node node_modules/onnxruntime-node/script/install',
  webgpu:
    "It needs the GPU's own driver, and on Linux x64 the Vulkan loader (libvulkan1). Linux on Arm, such as a Jetson, has none: see docs/devices.md.",
  tensorflow: `It needs Node 20 or 22, CUDA 11.2 and cuDNN 8.1, and beside strawberry, with its install script allowed: npm install ${TENSORFLOW_PACKAGE}`,
}
