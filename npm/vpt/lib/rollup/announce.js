// Tells Vite's other plugins of the staging directory.
'use strict'

const path = require('node:path')
const { stagingFor } = require('../files.js')

/** @import { OutputOptions } from 'rollup' */

/** @typedef {{ outDir: string, watch: unknown, rollupOptions: { output?: OutputOptions | OutputOptions[] } }} Build */

/** @param {Build} build */
const outputOf = build => [(build.rollupOptions.output ??= {})].flat()[0] ?? {}

/**
 * UnoCSS writes its styles only to a directory that it has seen in the resolved config. Vite itself must not see the
 * staging directory there, or it would not empty the real one.
 * @param {{ root: string, build: Build }} config
 */
async function announceStaging({ root, build }) {
  const { dir } = outputOf(build)
  outputOf(build).dir = stagingFor(path.resolve(root, dir ?? build.outDir), Boolean(build.watch))
  // Vite starts every plugin's `configResolved` before it waits for any.
  await Promise.resolve()
  if (dir) outputOf(build).dir = dir
  else delete outputOf(build).dir
}

module.exports = { announceStaging }
