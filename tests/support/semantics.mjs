import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { plain, project, start } from './index.mjs'

const HELPERS = `
  export const log = []
  export function attempt(action) { try { return action() } catch (error) { return error.name } }`

/**
 * Tests that `result`, exported by main.js and awaited, is `expected`: under Node's own ESM, which keeps the
 * expectation honest, and placed both as lazy code and as startup code. Modules may import ./helpers.js.
 * Top-level await is not allowed in startup code, so such a case passes `lazyOnly`.
 */
export function sameAsNative(name, modules, expected, { lazyOnly = false } = {}) {
  const files = { 'helpers.js': HELPERS, ...modules }
  test(name, async t => {
    const source = project({ ...files, 'package.json': '{ "type": "module" }' })
    const native = await import(pathToFileURL(path.join(source, 'main.js')))
    assert.deepEqual(plain(await native.result), expected, 'the expectation differs from native ESM')

    const lazy = start(t, { ...files, 'app.js': `App({ load: () => import('./main.js') })` })
    assert.deepEqual(plain(await (await lazy.app.load()).result), expected)
    if (lazyOnly) return

    const startup = start(t, { ...files, 'app.js': `import { result } from './main.js'; App({ result })` })
    assert.deepEqual(plain(await startup.app.result), expected)
  })
}
