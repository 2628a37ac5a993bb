// `import defer * as ns from`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, plain, refusesProject } from '../support/index.mjs'
import { FAILS_ONCE, onEachClient, rejection, thrownBy, traced } from '../support/modes.mjs'

const DEFER = `import defer * as ns from './heavy.js';`
const atStartup = modules => traced({ app: `${DEFER} App({ ns })`, ...modules })
const behindImport = modules => traced({ app: `App({ load: () => import('./main.js') })`, main: `${DEFER} export { ns }`, ...modules })

onEachClient('it runs once, at first use, and the others keep their order', traced({
  app: `import './a.js'; ${DEFER} import './b.js'; App({ ns })`,
  a: '', b: `import './shared.js'`, own: '', shared: '',
  heavy: `import './own.js'; import './shared.js'; export let n = 1; export const bump = () => n++`,
}), ({ app, ran, stats }) => {
  assert.deepEqual(ran(), ['a', 'shared', 'b', 'app'])
  assert.deepEqual([app.ns.n, ran()], [1, ['own', 'heavy']])
  assert.deepEqual([app.ns.bump(), app.ns.n, ran(), stats.downloads], [1, 2, [], []])
})

onEachClient('an ordinary import of the same module runs it in that place', traced({
  app: `${DEFER} import './a.js'; import * as eager from './heavy.js'; import './b.js'; App({ ns, eager })`,
  a: '', b: '', heavy: 'export const v = 1',
}), ({ app, ran }) => {
  assert.deepEqual([ran(), app.ns.v, app.eager.v, ran()], [['a', 'heavy', 'b', 'app'], 1, 1, []])
  assert.notEqual(app.ns, app.eager)
})

onEachClient('importers share one namespace, and passing it on runs nothing', atStartup({
  [PAGE]: `import { ns } from '../../relay.js'; Page({ ns })`, relay: `${DEFER} export { ns }`, heavy: 'export default 7',
}), async ({ app, ran, openPage }) => {
  assert.ok((await openPage(PAGE)).ns === app.ns)
  assert.ok(await app.ns === app.ns)
  assert.deepEqual([app.ns[Symbol.toStringTag], Object.getPrototypeOf(app.ns), ran()], ['Deferred Module', null, ['app', 'relay', PAGE]])
  assert.deepEqual([app.ns.default, ran()], [7, ['heavy']])
})

const QUESTIONS = {
  'listing the keys': [ns => Reflect.ownKeys(ns).filter(key => typeof key === 'string'), ['a', 'b']],
  '`in`': [ns => 'a' in ns, true],
  'reading a name that it lacks': [ns => ns.absent, undefined],
}
for (const [name, [ask, answer]] of Object.entries(QUESTIONS)) {
  onEachClient(`${name} is a use only with Proxy`, atStartup({ heavy: 'export const b = 1, a = 2' }), ({ app, ran, hasProxy }) => {
    assert.deepEqual([ask(app.ns), ran()], [answer, hasProxy ? ['app', 'heavy'] : ['app']])
  })
}

onEachClient('a deferred import inside a deferred module waits for its own use', atStartup({
  heavy: `import defer * as inner from './inner.js'; export const read = () => inner.v`, inner: 'export const v = 3',
}), ({ app, ran }) => {
  const { read } = app.ns
  assert.deepEqual([ran(), read(), ran()], [['app', 'heavy'], 3, ['inner']])
})

onEachClient('a dependency that awaits runs eagerly, with what it imports', behindImport({
  heavy: `import './sync.js'; import { v } from './slow.js'; export const w = v + 1`,
  sync: '', below: '', slow: `import './below.js'; export const v = await new Promise(resolve => setTimeout(resolve, 1, 4))`,
}), async ({ app, ran }) => {
  const { ns } = await app.load()
  assert.deepEqual([ran(), ns.w, ran()], [['app', 'below', 'slow', 'main'], 5, ['sync', 'heavy']])
})

onEachClient('a deferred cycle runs depth first, with hoisted functions', atStartup({
  heavy: `import { b } from './b.js'; export function a() { return 1 } export const v = b + 1`, b: `import { a } from './heavy.js'; export const b = a() + 1`,
}), ({ app, ran }) => assert.deepEqual([ran(), app.ns.v, ran()], [['app'], 3, ['b', 'heavy']]))

onEachClient('on a cycle, a use while the importer evaluates is a TypeError, and a later one works', behindImport({
  main: `${DEFER} export let early; try { ns.v } catch (error) { early = error } export const base = 1; export { ns }`,
  heavy: `import { base } from './main.js'; export const v = base + 1`,
}), async ({ app, ran }) => {
  const { early, ns } = await app.load()
  assert.equal(early.name, 'TypeError')
  assert.match(early.message, /heavy\.js.*main\.js/)
  assert.deepEqual([ran(), ns.v, ran()], [['app', 'main'], 2, ['heavy']])
})

onEachClient('an error comes at first use, and again at each use and import()', traced({
  app: `${DEFER} App({ ns, load: () => import('./heavy.js') })`, heavy: `import './bad.js'; export const v = 1`, bad: `throw new Error('broken')`,
}), async ({ app, ran }) => {
  assert.deepEqual(ran(), ['app'])
  const error = thrownBy(() => app.ns.v)
  assert.equal(error.message, 'broken')
  assert.equal(thrownBy(() => app.ns.v), error)
  assert.equal(await rejection(app.load()), error)
  assert.deepEqual(ran(), ['bad'])
})

onEachClient('an error in a dependency that awaits fails the importer', behindImport({
  heavy: `import './slow.js'`, slow: `await 0; throw new Error('late')`,
}), async ({ app, ran }) => assert.deepEqual([(await rejection(app.load())).message, ran()], ['late', ['app', 'slow']]))

onEachClient('it downloads with its importer, whose import() fails with it and can be tried again', behindImport({
  heavy: `export const list = [1]; /*! ${'x'.repeat(2000)} */`,
}), async ({ app, ran, stats, idle }) => {
  assert.match((await rejection(app.load())).message, /loadSubpackage:fail/)
  await idle()
  const { ns } = await app.load(), calls = stats.asyncCalls
  assert.deepEqual([ran(), plain(ns.list), ran(), stats.asyncCalls], [['app', 'main'], [1], ['heavy'], calls])
}, FAILS_ONCE)

const REFUSED = {
  'a link error in a deferred module': [{ heavy: `import { absent } from './dep.js'`, dep: '' }, 'heavy.js:1:', 'absent'],
  'top-level await deferred by startup code': [{ heavy: 'await 1' }, 'heavy.js', 'await'],
  'a deferred import of names': [{ app: `import defer { v } from './heavy.js'; App({})`, heavy: 'export const v = 1' }, 'app.js:1:'],
}
for (const [name, [modules, ...parts]] of Object.entries(REFUSED)) test(`${name} is refused`, () => void refusesProject(atStartup(modules), ...parts))

test('deferring CommonJS is refused', () => void refusesProject({ ...atStartup({}), 'heavy.js': 'exports.v = 1' }, 'heavy.js cannot be deferred', 'app.js:1:'))
