// ONNX Runtime, behind the check that it can be loaded.
import './platform.js'

export {env, InferenceSession, Tensor} from 'onnxruntime-node'
