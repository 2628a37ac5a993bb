// All that a test file usually needs.
import { place } from './cli.mjs'
import { boot } from './host.mjs'
import { project } from './scratch.mjs'

export * from './binary.mjs'
export * from './cli.mjs'
export * from './inspect.mjs'
export * from './scratch.mjs'
export * from './skeleton.mjs'

/** Boots `dir` on the host model for the length of test `t`. */
export function launch(t, dir, options) {
  const host = boot(dir, options)
  t.after(host.close)
  return host
}

/** Places a project of `files` and boots it. */
export const start = (t, files, options) => launch(t, place(project(files)), options)

/** A copy in this realm: strict equality tells the model's arrays and objects from ours. */
export const plain = value => JSON.parse(JSON.stringify(value))
