import {InputError} from '../../base/errors.js'

/** A fault of the model. It ends the work, where a fault of one photo costs that photo only. */
export class ModelError extends InputError {
  constructor(path: string | undefined, fault: string) {
    super(`${path ?? 'the model'} ${fault}`)
  }
}

/** The message of a fault that costs one photo only. Any other is thrown again. */
export function faultOfPhoto(error: unknown): string {
  if (error instanceof InputError && !(error instanceof ModelError)) return error.message
  throw error
}
