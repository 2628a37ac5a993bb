// What the runtime needs from a client, and what it adds to an app.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { promiseHooks } from 'node:v8'
import { PAGE, launch, lazyApp, packages, place, project, read, start } from '../support/index.mjs'

const EVERYTHING = {
  'app.js': `import * as ns from './dep.js'; App({ ns, load: name => import('./' + name + '.js') })`,
  [`${PAGE}.js`]: `import { d } from '../../dep.js'; export default { d }`,
  'dep.js': `import './dep.js'; export const d = 1`,
  'lazy.js': 'export const v = await 2',
}

function addedToMain(files) {
  const dir = project(files)
  return packages(place(dir)).bytes.get('') - packages(dir).bytes.get('')
}

test('startup creates no promise', t => {
  const out = place(project(EVERYTHING))
  const promises = []
  t.after(promiseHooks.onInit(promise => void promises.push(promise)))
  const host = launch(t, out)
  host.openPage(PAGE)
  assert.equal(host.definitions.get(PAGE).options.d, 1)
  assert.equal(promises.filter(promise => promise instanceof host.intrinsics.Promise).length, 0)
})

test('nothing needs eval, Proxy, globalThis or a built-in newer than ES2018', async t => {
  const missing = [
    'Object.fromEntries', 'Object.hasOwn', 'Promise.allSettled', 'Promise.any', 'Array.prototype.flat', 'Array.prototype.flatMap', 'Array.prototype.at',
    'String.prototype.replaceAll', 'globalThis.eval', 'globalThis.Function', 'globalThis.Proxy', 'globalThis.WeakRef', 'globalThis.globalThis',
  ]
  const host = start(t, EVERYTHING, { prelude: missing.map(name => `delete ${name};`).join('') })
  assert.deepEqual([host.app.ns.d, (await host.openPage(PAGE)).d, (await host.app.load('lazy')).v], [1, 1, 2])
})

test('the runtime leaves no global behind', async t => {
  const host = start(t, EVERYTHING), bare = launch(t, project({ 'app.js': 'App({})' }))
  await host.app.load('lazy')
  const names = ({ globalThis }) => [Object.keys(globalThis), Object.keys(globalThis.global), Object.keys(globalThis.wx)]
  assert.deepEqual(names(host), names(bare))
})

test('the fixed cost in the main package is at most 6,000 bytes', () => {
  const added = addedToMain(lazyApp())
  assert.ok(added <= 6000, `${added} bytes`)
})

test('the parts for top-level await and computed imports ship only when used', () => {
  const runtime = code => read(place(project(lazyApp(code))), 'vpt/runtime.js').length
  const plainSize = runtime('export const v = 1')
  assert.ok(runtime('export const v = await 1') > plainSize + 200)
  assert.ok(runtime('export const v = x => import(x)') > plainSize + 50)
})

test('a capsule adds at most 1% to a 50 kB chunk, however often it uses its imports', () => {
  const code = `import{f as e}from"../dep.js";function t(n){${'n=e(n);'.repeat(7000)}return n}export{t};`
  const [, bytes] = packages(place(project({ ...lazyApp(code), 'dep.js': 'export const f = n => n + 1', [`${PAGE}.js`]: `import '../../dep.js'; Page({})` }))).bytes.values()
  assert.ok(bytes <= code.length * 1.01, `${bytes} bytes from ${code.length}`)
})

// With no JIT, a property read or a check at each use is what would make a call across chunks slow.
test('off a cycle, an import stays a plain variable', t => {
  const caller = 'function call(n) { return far(n) + count }'
  const { app } = start(t, {
    'app.js': `import { far, count } from './dep.js'; import './cycle.js'; ${caller} App({ call })`,
    'dep.js': 'export let count = 0; export function far(n) { count++; return n }',
    'cycle.js': `import './cycle.js'`,
  })
  assert.deepEqual([String(app.call), app.call(10)], [caller, 11])
})
