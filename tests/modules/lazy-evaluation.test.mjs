// What --lazy does to the ordinary imports of a chunk.
import assert from 'node:assert/strict'
import { PAGE, plain } from '../support/index.mjs'
import { FAILS_ONCE, onEachClient, rejection, thrownBy, traced } from '../support/modes.mjs'

const LAZY = { flags: ['--lazy', 'heavy.js'] }
const heavy = `export let v = 1; export function f() { return this === undefined ? v++ : 'a receiver' } export class C { n = 5 } export default 'D'`
const NAMED = `import D, { v, f, C } from './heavy.js'`

const USES = {
  'a read': [NAMED, 'v', 1],
  'a default import': [NAMED, 'D', 'D'],
  'a call, which has no receiver and leaves bindings live': [NAMED, '[f(), v]', [1, 2]],
  'an optional call': [NAMED, 'f?.()', 1],
  'a template tag': [NAMED, 'f``', 1],
  '`new`': [NAMED, 'new C().n', 5],
  '`extends`': [NAMED, 'new (class extends C {})().n', 5],
  '`typeof`': [NAMED, 'typeof f', 'function'],
  'a shorthand property': [NAMED, '({ v })', { v: 1 }],
  'a default value': [NAMED, '(({ x = v }) => x)({})', 1],
  'a namespace': [`import * as ns from './heavy.js'`, 'ns.v', 1],
  'a re-export': [`import { w } from './relay.js'`, 'w', 1, `export { v as w } from './heavy.js'`],
  'an exported import': [`import { v } from './relay.js'`, 'v', 1, `import { v } from './heavy.js'; export { v }`],
  '`export *`': [`import { v } from './relay.js'`, 'v', 1, `export * from './heavy.js'`],
  '`export * as`': [`import { all } from './relay.js'`, 'all.v', 1, `export * as all from './heavy.js'`],
  'the namespace of a re-exporter': [`import * as ns from './relay.js'`, 'ns.v', 1, `export * from './heavy.js'`],
}
for (const [name, [head, use, value, relay]] of Object.entries(USES)) {
  onEachClient(`first use: ${name}`, { 'app.js': `${head}; App({ use: () => ${use} })`, ...(relay && { 'relay.js': relay }), ...traced({ heavy }) }, ({ app, ran }) => {
    assert.deepEqual([ran(), plain(app.use()), ran()], [[], value, ['heavy']])
    app.use()
    assert.deepEqual(ran(), [])
  }, LAZY)
}

onEachClient('its own dependencies wait with it, and the others keep their order', traced({
  app: `import './a.js'; import { v } from './heavy.js'; import './b.js'; App({ use: () => v })`,
  a: '', b: `import './shared.js'`, shared: '', own: 'export const v = 1', heavy: `export { v } from './own.js'; import './shared.js'`,
}), ({ app, ran }) => assert.deepEqual([ran(), app.use(), ran()], [['a', 'shared', 'b', 'app'], 1, ['own', 'heavy']]), LAZY)

onEachClient('a use at the top level runs it there', traced({ app: `${NAMED}; import './b.js'; App({ v })`, b: '', heavy }), ({ app, ran }) => {
  assert.deepEqual([ran(), app.v], [['b', 'app', 'heavy'], 1])
}, LAZY)

onEachClient('a local of the same name is no use', traced({ app: `${NAMED}; App({ local: v => v, use: () => v })`, heavy }), ({ app, ran }) => {
  assert.deepEqual([app.local(9), ran()], [9, ['app']])
}, LAZY)

onEachClient('its bindings cannot be assigned', traced({ app: `${NAMED}; App({ write() { v = 2 }, use: () => v })`, heavy }), ({ app }) => {
  assert.deepEqual([thrownBy(app.write).name, app.use()], ['TypeError', 1])
}, LAZY)

onEachClient('an import made only for its effects stays eager', traced({
  app: `${NAMED}; App({ use: () => v })`, [PAGE]: `import '../../heavy.js'; Page({})`, heavy,
}), async ({ app, ran, openPage }) => {
  assert.deepEqual(ran(), ['app'])
  await openPage(PAGE)
  assert.deepEqual([ran(), app.use(), ran()], [['heavy', PAGE], 1, []])
}, LAZY)

onEachClient('import() runs it, once', traced({ app: `${NAMED}; App({ use: () => v, load: () => import('./heavy.js') })`, heavy }), async ({ app, ran }) => {
  const { f } = await app.load()
  assert.deepEqual([ran(), f(), app.use(), ran()], [['app', 'heavy'], 1, 2, []])
}, LAZY)

onEachClient('require() from CommonJS runs it', {
  ...traced({ app: `${NAMED}; import { get } from './old.js'; App({ use: () => v, get })`, heavy }), 'old.js': `exports.get = () => (0, require('./heavy.js').f)()`,
}, ({ app, ran }) => assert.deepEqual([ran(), app.get(), app.use(), ran()], [['app'], 1, 2, ['heavy']]), LAZY)

onEachClient('CommonJS can be lazy', {
  ...traced({ app: `import { v } from './heavy.js'; App({ use: () => v })` }), 'heavy.js': `global.ran.push('heavy'); exports.v = 1`,
}, ({ app, ran }) => assert.deepEqual([ran(), app.use(), ran()], [['app'], 1, ['heavy']]), LAZY)

onEachClient('one lazy chunk can import another', traced({
  app: `import { read } from './heavy.js'; App({ get: () => read })`, heavy: `import { v } from './inner.js'; export const read = () => v`, inner: 'export const v = 3',
}), ({ app, ran }) => {
  const read = app.get()
  assert.deepEqual([ran(), read(), ran()], [['app', 'heavy'], 3, ['inner']])
}, { flags: [...LAZY.flags, '--lazy', 'inner.js'] })

onEachClient('there may be cycles above it and below it', traced({
  app: `import { use } from './x.js'; App({ use })`,
  x: `import { y } from './y.js'; export const use = y`, y: `import './x.js'; import { v } from './heavy.js'; export const y = () => v`,
  heavy: `export { v } from './a.js'`,
  a: `import { b } from './b.js'; export function a() { return 1 } export const v = b + 1`, b: `import { a } from './a.js'; export const b = a() + 1`,
}), ({ app, ran }) => assert.deepEqual([ran(), app.use(), ran()], [['y', 'x', 'app'], 3, ['b', 'a', 'heavy']]), LAZY)

onEachClient('a use from a callback while it runs meets the dead zone', traced({
  app: `import { v } from './heavy.js'; global.use = () => v; App({ use: global.use })`,
  heavy: `try { global.use() } catch (error) { global.ran.push(error.name) } export const v = 1`,
}), ({ app, ran }) => assert.deepEqual([app.use(), ran()], [1, ['app', 'heavy', 'ReferenceError']]), LAZY)

onEachClient('an error comes at first use, and again at each use', traced({
  app: `${NAMED}; App({ read: () => v, call: () => f() })`, heavy: `${heavy}; throw new Error('broken')`,
}), ({ app, ran }) => {
  assert.deepEqual(ran(), ['app'])
  const error = thrownBy(app.read)
  assert.deepEqual([error.message, thrownBy(app.read) === error, thrownBy(app.call) === error, ran()], ['broken', true, true, ['heavy']])
}, LAZY)

onEachClient('it downloads with its importer, whose import() fails with it and can be tried again', traced({
  app: `App({ load: () => import('./main.js') })`, main: `${NAMED}; export const use = () => v`, heavy,
}), async ({ app, ran }) => {
  assert.match((await rejection(app.load())).message, /loadSubpackage:fail/)
  const { use } = await app.load()
  assert.deepEqual([ran(), use(), ran()], [['app', 'main'], 1, ['heavy']])
}, { ...LAZY, ...FAILS_ONCE })
