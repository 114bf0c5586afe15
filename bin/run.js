#!/usr/bin/env node
const {availableParallelism} = require('node:os')

// Photos are decoded in libuv's pool, of four threads by default. This file is CommonJS, as loading
// an ES module starts the pool before its size can be set.
process.env.UV_THREADPOOL_SIZE ??= String(Math.max(4, availableParallelism() + 2))

require('./bundle.js').main()
