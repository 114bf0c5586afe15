// TensorFlow.js's core, with its gradients and its chained operations but no backend. Import it as '#tfjs'.
// The build replaces this module with a bundle of all that, which saves users 270 MB of packages.
import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops.js'
import '@tensorflow/tfjs-core/dist/register_all_gradients.js'

export * from '@tensorflow/tfjs-core'
