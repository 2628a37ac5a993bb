// import(): always a promise, and only ever a chunk of this build.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { homeOf, launch, mentions, place, project, scratch, start, succeeds } from '../support/index.mjs'
import { sameAsNative } from '../support/semantics.mjs'

const COMPUTED = {
  'app.js': `import { load } from './common/loader.js'; App({ load })`,
  'common/loader.js': 'export const load = specifier => import(specifier)',
  'common/locales/zh.js': `import { end } from '../../end.js'; export default '你好' + end`,
  'end.js': `export const end = '!'`,
  'native.js': 'global.nativeRan = true; module.exports = 1',
}

sameAsNative('each call gives a new promise, and runs nothing before it returns', {
  'dep.js': `import { log } from './helpers.js'; log.push('dep')`,
  'main.js': `import { log } from './helpers.js'; const a = import('./dep.js'), b = import('./dep.js'); log.push('main')
    export const result = Promise.all([a, b]).then(([x, y]) => [a instanceof Promise, a === b, x === y, log])`,
}, [true, false, true, ['main', 'dep']])

sameAsNative('a specifier is turned into a string once, and a failure to do so rejects', {
  'dep.js': 'export const v = 1',
  'main.js': `let calls = 0
    const loads = [import({ toString: () => (calls++, './dep.js') }), import({ toString() { throw new RangeError() } }), import(Symbol())]
    export const result = Promise.all([calls, ...loads.map(load => load.then(ns => ns.v, error => error.name))])`,
}, [1, 1, 'RangeError', 'TypeError'])

sameAsNative('a module that exports `then` is a thenable', {
  'dep.js': `export function then(resolve) { resolve('unwrapped') }`,
  'user.js': `import { then } from './dep.js'; export const kind = typeof then`,
  'main.js': `export const result = Promise.all([import('./user.js').then(ns => ns.kind), import('./dep.js')])`,
}, ['function', 'unwrapped'])

sameAsNative('a module may import() itself', {
  'main.js': `export const v = 1, result = import('./main.js').then(ns => ns.v)`,
}, 1)

test("a computed specifier is resolved against the importer's module ID", async t => {
  const out = place(project(COMPUTED)), { app } = launch(t, out)
  const zh = await app.load('./locales/zh.js')
  assert.equal(zh.default, '你好!')
  assert.equal(await app.load('../common/./locales/zh.js'), zh)
  assert.equal((await app.load('./loader.js')).load, app.load)
  assert.notEqual(homeOf(out, '你好'), '')
})

test('and so it is when the importer has moved to a subpackage', async t => {
  const { app } = start(t, { ...COMPUTED, 'app.js': `App({ loader: () => import('./common/loader.js') })` })
  assert.equal((await (await app.loader()).load('./locales/zh.js')).default, '你好!')
})

test('a computed specifier reaches nothing else', async t => {
  const out = place(project(COMPUTED)), host = launch(t, out)
  const physical = `../${homeOf(out, '你好')}/common/locales/zh.js`
  const others = ['./locales/xx.js', '../../end.js', 'end.js', 'locales/zh.js', '../vpt/runtime.js', '../app-capsule.js', '../app.json', physical, '../__proto__', '../constructor']
  for (const specifier of others) {
    const name = specifier.split('/').at(-1)
    await assert.rejects(host.app.load(specifier), error => error instanceof host.intrinsics.Error && error.message.includes(name), specifier)
  }
})

test('a computed specifier reaches CommonJS, which runs only then', async t => {
  const host = launch(t, place(project(COMPUTED)))
  assert.equal(host.globalThis.global.nativeRan, undefined)
  await host.app.load('../native.js')
  assert.equal(host.globalThis.global.nativeRan, true)
})

test('a bare name that nothing provides warns at build time, and rejects when it runs', async t => {
  const out = scratch()
  mentions(succeeds(['place', project({ 'app.js': `App({ load: () => import('left-pad') })` }), '--out', out]).stderr, /warning/i, 'left-pad', 'app.js:1:')
  const host = launch(t, out)
  await assert.rejects(host.app.load(), error => error instanceof host.intrinsics.Error && error.message.includes('left-pad'))
})
