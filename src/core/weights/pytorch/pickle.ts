// Reads a Python pickle as plain data. Where Python would import a name and call it, this only records the name and the
// arguments, so nothing in a file is ever executed. The opcodes are those of Python's Lib/pickletools.py.
import {InputError} from '../../base/errors.js'

/** An object that Python would have built by calling `type`, such as `torch.nn.modules.conv.Conv2d`. */
export class PythonObject {
  /** Its attributes, if it has any. */
  state: unknown
  constructor(
    readonly type: string,
    readonly args: unknown[] = [],
  ) {}
}

/** The `type` of a reference to data kept outside the pickle. */
export const PERSISTENT = 'persistent id'

/** Each opcode makes at most one value, so this bounds memory. The largest YOLOv5 needs about a quarter of it. */
const MOST_OPCODES = 1_000_000
const LARGEST_PICKLE = 16 * 2 ** 20
const LONGEST_NAME = 500
const STOP = 46

function damaged(reason: string): never {
  throw new InputError(`its pickle is damaged (${reason})`)
}

class Machine {
  private offset = 0
  private readonly memo = new Map<number, unknown>()
  private readonly outerStacks: unknown[][] = []
  private stack: unknown[] = []

  constructor(private readonly source: Buffer) {}

  bytes(count: number): Buffer {
    if (count < 0 || this.offset + count > this.source.length) damaged('it ends too soon')
    this.offset += count
    return this.source.subarray(this.offset - count, this.offset)
  }

  unsigned = (width: number) => this.bytes(width).readUIntLE(0, width)
  /** Bytes that follow their own count. */
  counted = (width: number) => this.bytes(this.unsigned(width))
  line = () =>
    this.bytes(this.source.indexOf('\n', this.offset) + 1 - this.offset)
      .toString()
      .trimEnd()

  push = (value: unknown) => this.stack.push(value)
  top = () => (this.stack.length > 0 ? this.stack.at(-1) : damaged('a value is missing'))
  pop = (count: number) => (this.stack.length >= count ? this.stack.splice(-count) : damaged('a value is missing'))
  remember = (key = this.memo.size) => this.memo.set(key, this.top())
  recall = (key: number) => this.push(this.memo.has(key) ? this.memo.get(key) : damaged('a reference is unknown'))

  mark(): void {
    this.outerStacks.push(this.stack)
    this.stack = []
  }

  popToMark(): unknown[] {
    const values = this.stack
    this.stack = this.outerStacks.pop() ?? damaged('a mark is missing')
    return values
  }

  /** Items that go into other kinds of container are of no use to us, and are dropped. */
  append(items: unknown[]): void {
    const list = this.top()
    if (Array.isArray(list)) for (const item of items) list.push(item)
  }

  setItems(pairs: unknown[]): void {
    const dictionary = this.top()
    if (dictionary instanceof Map) for (let at = 0; at < pairs.length; at += 2) dictionary.set(pairs[at], pairs[at + 1])
  }

  call([callee, args]: unknown[]): void {
    if (!Array.isArray(args)) damaged('a call has no arguments')
    const type = callee instanceof PythonObject ? callee.type : damaged('a call has no function')
    this.push(type === 'collections.OrderedDict' ? new Map() : new PythonObject(type, args))
  }

  build([state]: unknown[]): void {
    const object = this.top()
    if (object instanceof PythonObject) object.state = state
  }

  name([module, name]: unknown[]): void {
    if (typeof module !== 'string' || typeof name !== 'string') damaged('a name is not text')
    if (module.length + name.length > LONGEST_NAME) damaged('a name is too long')
    this.push(new PythonObject(`${module}.${name}`))
  }
}

/** Little-endian two's complement, of any length. */
function longInteger(bytes: Buffer): number {
  const unsigned = bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n)
  return Number(BigInt.asIntN(8 * bytes.length, unsigned))
}

/** Lists, tuples and sets become arrays, and dictionaries become maps. */
const OPCODES: Record<number, ((machine: Machine) => unknown) | undefined> = {
  /* PROTO */ 128: (m) => m.bytes(1),
  /* FRAME */ 149: (m) => m.bytes(8),
  /* MARK */ 40: (m) => m.mark(),
  /* POP */ 48: (m) => m.pop(1),
  /* POP_MARK */ 49: (m) => m.popToMark(),
  /* BINPUT */ 113: (m) => m.remember(m.unsigned(1)),
  /* LONG_BINPUT */ 114: (m) => m.remember(m.unsigned(4)),
  /* MEMOIZE */ 148: (m) => m.remember(),
  /* BINGET */ 104: (m) => m.recall(m.unsigned(1)),
  /* LONG_BINGET */ 106: (m) => m.recall(m.unsigned(4)),

  /* NONE */ 78: (m) => m.push(null),
  /* NEWTRUE */ 136: (m) => m.push(true),
  /* NEWFALSE */ 137: (m) => m.push(false),
  /* BININT1 */ 75: (m) => m.push(m.unsigned(1)),
  /* BININT2 */ 77: (m) => m.push(m.unsigned(2)),
  /* BININT */ 74: (m) => m.push(m.bytes(4).readInt32LE()),
  /* LONG1 */ 138: (m) => m.push(longInteger(m.counted(1))),
  /* BINFLOAT */ 71: (m) => m.push(m.bytes(8).readDoubleBE()),
  /* SHORT_BINUNICODE */ 140: (m) => m.push(m.counted(1).toString()),
  /* BINUNICODE */ 88: (m) => m.push(m.counted(4).toString()),
  /* SHORT_BINBYTES */ 67: (m) => m.push(m.counted(1)),
  /* BINBYTES */ 66: (m) => m.push(m.counted(4)),

  /* EMPTY_TUPLE */ 41: (m) => m.push([]),
  /* TUPLE1 */ 133: (m) => m.push(m.pop(1)),
  /* TUPLE2 */ 134: (m) => m.push(m.pop(2)),
  /* TUPLE3 */ 135: (m) => m.push(m.pop(3)),
  /* TUPLE */ 116: (m) => m.push(m.popToMark()),
  /* EMPTY_LIST */ 93: (m) => m.push([]),
  /* APPEND */ 97: (m) => m.append(m.pop(1)),
  /* APPENDS */ 101: (m) => m.append(m.popToMark()),
  /* EMPTY_SET */ 143: (m) => m.push([]),
  /* ADDITEMS */ 144: (m) => m.append(m.popToMark()),
  /* FROZENSET */ 145: (m) => m.push(m.popToMark()),
  /* EMPTY_DICT */ 125: (m) => m.push(new Map()),
  /* SETITEM */ 115: (m) => m.setItems(m.pop(2)),
  /* SETITEMS */ 117: (m) => m.setItems(m.popToMark()),

  /* GLOBAL */ 99: (m) => m.name([m.line(), m.line()]),
  /* STACK_GLOBAL */ 147: (m) => m.name(m.pop(2)),
  /* REDUCE */ 82: (m) => m.call(m.pop(2)),
  /* NEWOBJ */ 129: (m) => m.call(m.pop(2)),
  /* NEWOBJ_EX */ 146: (m) => m.call(m.pop(3)),
  /* BUILD */ 98: (m) => m.build(m.pop(1)),
  /* BINPERSID */ 81: (m) => m.push(new PythonObject(PERSISTENT, m.pop(1))),
}

/** The result may refer to itself, so whoever walks it must bound the walk. */
export function unpickle(bytes: Uint8Array): unknown {
  if (bytes.length > LARGEST_PICKLE) throw new InputError('its pickle is larger than the limit of 16 MiB')
  const machine = new Machine(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  for (let count = 0; count < MOST_OPCODES; count++) {
    const opcode = machine.unsigned(1)
    if (opcode === STOP) return machine.top()
    const step = OPCODES[opcode] ?? damaged(`opcode ${opcode} is unknown`)
    step(machine)
  }
  throw new InputError(`its pickle is longer than the limit of ${MOST_OPCODES.toLocaleString('en')} steps`)
}
