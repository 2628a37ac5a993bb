// Rebuilds fixtures/example. It is committed so that the example needs no npm packages.
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from '../binary.mjs'
import { bundle } from '../bundlers.mjs'

const dir = path.join(ROOT, 'fixtures', 'example')
fs.rmSync(dir, { recursive: true, force: true })
await bundle('rolldown', path.join(ROOT, 'fixtures', 'example-source'), dir, { minify: false })
