import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {inspectArchitecture} from '#core/steps/inspect.js'
import {assertClose} from '../../../support/assert.js'

const inspect = (arch, classCount, options) =>
  inspectArchitecture(arch, [...Array(classCount).keys()].map(String), options)

// biome-ignore format: a table
const PUBLISHED = [
  // arch, classes, parameters in training, fused, GFLOPs
  ['yolov5n', 80, 1_872_157],
  ['yolov5s', 2, 7_025_023, 7_015_519, 15.8],
  ['r-yolo', 2, 13_032_959, 12_035_039, 30.8],
  ['rt-yolo', 2, 13_033_559],
  ['rtf-yolo', 2, 13_033_559],
  ['yolov5s-c2f', 3, undefined, 8_257_256, 19.4],
  ['yolov5s-straw', 3, undefined, 9_374_184, 20.3],
  ['yolov3-tiny', 3, 8_674_496, 8_671_312, 12.9],
  ['yolov8s', 3, 11_136_761, 11_126_745, 28.4],
]

for (const [arch, classCount, parameters, fusedParameters, gflops] of PUBLISHED) {
  test(`${arch} has its published size`, () => {
    const model = inspect(arch, classCount)
    if (parameters) assert.is(model.parameters, parameters)
    if (fusedParameters) assert.is(model.fusedParameters, fusedParameters)
    if (gflops) assertClose(model.gflops, gflops, 0.051, 'GFLOPs')
  })
}

/** Millions of parameters in the RTF paper's tables 3 and 7, and how far our reading may lie from them. */
const READINGS = [
  [{block: 'ghostnetv2'}, 4.9, 0.13],
  [{block: 'mobilenetv3'}, 6.44, 0.3],
  [{block: 'shufflenetv2'}, 4.85, 0.05],
  [{block: 'inception'}, 5.37, 0.02],
  [{block: 'fasternet'}, 5.72, 0.08],
  [{asff: true}, 12.46, 0.01],
]

test("our readings of the RTF paper's other rows come near their sizes", () => {
  for (const [parts, millions, tolerance] of READINGS)
    assertClose(inspect('yolov5s', 2, parts).parameters / 1e6, millions, tolerance, JSON.stringify(parts))
})

test.run()
