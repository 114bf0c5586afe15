import {InputError} from '../../base/errors.js'

/** A fault of the model. It ends the work, where a fault of one photo costs that photo only. */
export class ModelError extends InputError {
  constructor(path: string | undefined, fault: string) {
    super(`${path ?? 'the model'} ${fault}`)
  }
}
