// What --block and --attention choose from. The imports wait, so that the command line knows the names without TensorFlow.js.
import type {Block, Stage} from './stage.js'

export const STAGES = {
  c3: async () => (await import('./csp.js')).c3,
  c2f: async () => (await import('./csp.js')).c2f,
  qarepnext: async () => (await import('./qarepvgg.js')).qaRepNext,
  repvgg: async () => (await import('./repvgg.js')).repVggStack,
  ghostnetv2: async () => (await import('./ghostnet.js')).ghostNetV2,
  mobilenetv3: async () => (await import('./mobilenet.js')).mobileNetV3,
  shufflenetv2: async () => (await import('./shufflenet.js')).shuffleNetV2,
  inception: async () => (await import('./inception.js')).inception,
  fasternet: async () => (await import('./fasternet.js')).fasterNet,
} satisfies Record<string, () => Promise<Stage>>

export const ATTENTIONS = {
  none: async (): Promise<Block> => (_, x) => x,
  triplet: async () => (await import('./attention.js')).tripletAttention,
  se: async () => (await import('./attention.js')).squeezeExcitation,
  cbam: async () => (await import('./attention.js')).cbam,
  coordinate: async () => (await import('./attention.js')).coordinateAttention,
  nam: async () => (await import('./attention.js')).nam,
  sge: async () => (await import('./attention.js')).sge,
  simam: async () => (await import('./attention.js')).simAm,
  transformer: async () => (await import('./transformer.js')).transformer,
} satisfies Record<string, () => Promise<Block>>

export type BlockName = keyof typeof STAGES
export type AttentionName = keyof typeof ATTENTIONS

export const BLOCK_NAMES = Object.keys(STAGES) as BlockName[]
export const ATTENTION_NAMES = Object.keys(ATTENTIONS) as AttentionName[]

export async function loadAll<Name extends string, Part>(registry: Record<Name, () => Promise<Part>>) {
  const parts = {} as Record<Name, Part>
  for (const name in registry) parts[name] = await registry[name]()
  return parts
}
