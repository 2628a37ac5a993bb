// `import.defer()`.
import assert from 'node:assert/strict'
import { FAILS_ONCE, onEachClient, rejection, thrownBy, traced } from '../support/modes.mjs'

const deferring = modules => ({ 'app.js': `App({ defer: () => import.defer('./heavy.js'), load: () => import('./heavy.js') })`, ...traced(modules) })
const SIMPLE = { heavy: `import './dep.js'; export const v = 1`, dep: '' }

onEachClient('it downloads now and runs at first use', deferring(SIMPLE), async ({ app, ran, stats }) => {
  assert.deepEqual(stats.downloads, [])
  const ns = await app.defer()
  assert.ok(await app.defer() === ns)
  assert.deepEqual([stats.downloads.length, ran(), ns.v, ran()], [1, [], 1, ['dep', 'heavy']])
})

onEachClient('import() of a deferred module runs it, once', deferring(SIMPLE), async ({ app, ran }) => {
  const [ns, eager] = await Promise.all([app.defer(), app.load()])
  assert.deepEqual([ran(), ns.v, eager.v, ran()], [['dep', 'heavy'], 1, 1, []])
})

onEachClient('it takes an expression', { 'app.js': `App({ defer: name => import.defer('./' + name + '.js') })`, ...traced(SIMPLE) }, async ({ app, ran }) => {
  const ns = await app.defer('heavy')
  assert.deepEqual([ran(), ns.v, ran()], [[], 1, ['dep', 'heavy']])
  assert.match((await rejection(app.defer('absent'))).message, /absent\.js/)
})

onEachClient('an export named `then` does not run it', deferring({ heavy: `export const v = 1, then = () => { throw new Error('called') }` }), async ({ app, ran }) => {
  const ns = await app.defer()
  assert.deepEqual([ns.then, ran(), ns.v], [undefined, [], 1])
})

onEachClient('it waits for the dependencies that await, and runs only those', deferring({
  heavy: `import './sync.js'; export { v } from './slow.js'`, sync: '', slow: 'export const v = await new Promise(resolve => setTimeout(resolve, 5, 2))',
}), async ({ app, ran }) => {
  const ns = await app.defer()
  assert.deepEqual([ran(), ns.v, ran()], [['slow'], 2, ['sync', 'heavy']])
})

onEachClient('a cycle runs at first use', deferring({
  heavy: `import { b } from './b.js'; export function a() { return 1 } export const v = b + 1`, b: `import { a } from './heavy.js'; export const b = a() + 1`,
}), async ({ app, ran }) => {
  const ns = await app.defer()
  assert.deepEqual([ran(), ns.v, ran()], [[], 3, ['b', 'heavy']])
})

onEachClient('an error comes at each use, not from the promise', deferring({ heavy: `export const v = 1; throw new Error('broken')` }), async ({ app, ran }) => {
  const ns = await app.defer(), error = thrownBy(() => ns.v)
  assert.deepEqual([error.message, ran()], ['broken', ['heavy']])
  const again = await app.defer()
  assert.equal(thrownBy(() => again.v), error)
  assert.deepEqual(ran(), [])
})

onEachClient('an error in a dependency that awaits rejects', deferring({ heavy: `import './slow.js'`, slow: `await 0; throw new Error('late')` }), async ({ app, ran }) => {
  assert.deepEqual([(await rejection(app.defer())).message, ran()], ['late', ['slow']])
})

onEachClient('a failed download rejects, and the next call tries again', deferring(SIMPLE), async ({ app, ran }) => {
  assert.match((await rejection(app.defer())).message, /(heavy|dep)\.js.*loadSubpackage:fail/)
  const ns = await app.defer()
  assert.deepEqual([ran(), ns.v, ran()], [[], 1, ['dep', 'heavy']])
}, FAILS_ONCE)
