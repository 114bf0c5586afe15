import {InferenceSession} from './binding.js'

// Unless told not to, ONNX Runtime reports on each model and session to Microsoft.
process.env.ORT_DISABLE_TELEMETRY ??= '1'

/** The one place where ONNX Runtime is configured. */
export function createSession(
  model: Uint8Array,
  threads: number,
  options: InferenceSession.SessionOptions = {},
): Promise<InferenceSession> {
  return InferenceSession.create(model, {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Its errors are thrown too, so logging them would say everything twice.
    logSeverityLevel: 4,
    ...options,
    extra: {session: {set_denormal_as_zero: '1', ...(options.extra?.session as object)}},
  })
}
