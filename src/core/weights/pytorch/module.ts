// A pickled torch.nn.Module: a tree of modules, each with its own parameters and buffers.
import {InputError} from '../../base/errors.js'
import type {Archive} from './archive.js'
import {PythonObject} from './pickle.js'
import {readTensor, type Tensor} from './tensor.js'

/** With these limits, a module that holds itself ends in a refusal. */
const MOST_MEMBERS = 20_000
const LONGEST_NAME = 200

/** An item of a dictionary, or an attribute of an object. */
export function fieldOf(owner: unknown, name: string): unknown {
  const fields = owner instanceof PythonObject ? owner.state : owner
  return fields instanceof Map ? fields.get(name) : undefined
}

export interface Members {
  /** By their dotted names, parents first. */
  modules: Map<string, PythonObject>
  /** Those of floats, by the names that `state_dict()` gives them. */
  tensors: Map<string, Tensor>
}

export function membersOf(root: PythonObject, archive: Archive): Members {
  const members: Members = {modules: new Map(), tensors: new Map()}
  let seen = 0
  // Views can repeat a storage any number of times. A real model has fewer values than its file has bytes.
  let room = archive.bytes

  function* entriesOf(module: PythonObject, kind: string, prefix: string): Generator<[string, unknown]> {
    const entries = fieldOf(module, kind)
    for (const [key, value] of entries instanceof Map ? entries : []) {
      if (typeof key !== 'string' || prefix.length + key.length > LONGEST_NAME || ++seen > MOST_MEMBERS) {
        throw new InputError('its tree of modules is damaged')
      }
      if (value !== null) yield [prefix + key, value]
    }
  }

  function visit(module: PythonObject, prefix: string): void {
    for (const [name, value] of [
      ...entriesOf(module, '_parameters', prefix),
      ...entriesOf(module, '_buffers', prefix),
    ]) {
      const tensor = readTensor(archive, name, value, room)
      if (tensor) members.tensors.set(name, tensor)
      room -= tensor?.data.length ?? 0
    }
    for (const [name, child] of entriesOf(module, '_modules', prefix)) {
      if (!(child instanceof PythonObject)) continue
      members.modules.set(name, child)
      visit(child, `${name}.`)
    }
  }

  visit(root, '')
  return members
}
