// After unload(), the collector really frees a module's state.
import assert from 'node:assert/strict'
import { setImmediate as nextTask } from 'node:timers/promises'
import v8 from 'node:v8'
import vm from 'node:vm'
import { onEachClient } from '../support/modes.mjs'

v8.setFlagsFromString('--expose-gc')
const collect = vm.runInNewContext('gc')

/** The names of the states that survive a collection. */
async function alive({ globalThis }) {
  // A WeakRef holds its target until the job that made or read it has ended.
  for (let round = 0; round < 3; round++) collect(await nextTask())
  return Object.entries(globalThis.global).filter(([, state]) => state instanceof globalThis.WeakRef && state.deref()).map(([name]) => name).sort()
}

/** The closure keeps the state in the module's scope, for as long as anything holds that scope. */
const stateful = (name, head = '') => ({ [`${name}.js`]: `${head}; const state = {}; global.${name} = new WeakRef(state); export const ${name} = () => state` })

// The test never holds the namespace, or it would keep the state alive itself.
const app = (load = `import('./a.js')`) => ({
  'app.js': `import { unload } from 'vpt:runtime'; import { bump } from './store.js'
    let held
    App({ bump, async load() { held = await ${load}; held.a() }, letGo() { held = null }, unload() { unload(held) }, async other() { await import('./other.js') } })`,
  'store.js': 'export let n = 0; export const bump = () => ++n',
  ...stateful('other', `export { shared } from './shared.js'`),
  ...stateful('shared'),
})
const USES = `import { own } from './own.js'; import { n } from './store.js'; import { shared } from './shared.js'; export const read = () => [own, n, shared]`

const CASES = {
  'a module that subscribes to startup code': [{ ...app(), ...stateful('a', USES), ...stateful('own') }],
  'a cycle': [{ ...app(), ...stateful('a', USES), ...stateful('own', `export { a } from './a.js'`) }],
  'a module that awaits': [{ ...app(), ...stateful('a', `${USES}; await 0`), ...stateful('own', 'await 0') }],
  'a module that waited for one that stays': [{ ...app(), ...stateful('a', USES), ...stateful('own'), ...stateful('shared', 'await 0') }],
  'a re-exporter of one that stays': [{ ...app(), ...stateful('a', `${USES}; export * from './store.js'; export * as all from './shared.js'`), ...stateful('own') }],
  'a deferred module': [{ ...app(`import.defer('./a.js')`), ...stateful('a', USES), ...stateful('own') }],
  'a module with lazy dependencies': [{ ...app(), ...stateful('a', `${USES}; read()`), ...stateful('own') }, { flags: ['--lazy', 'own.js', '--lazy', 'shared.js'] }],
  'a module with JSON': [{
    ...app(), ...stateful('a', `import './shared.js'; import own from './own.json' with { type: 'json' }; global.own = new WeakRef(own)`), 'own.json': '{}',
  }],
}
for (const [name, [files, options]] of Object.entries(CASES)) {
  onEachClient(`it frees ${name}`, files, async host => {
    await host.app.load()
    await host.app.other()
    host.app.letGo()
    assert.deepEqual(await alive(host), ['a', 'other', 'own', 'shared'], 'the registry holds what is loaded')
    await host.app.load()
    host.app.unload()
    host.app.letGo()
    assert.deepEqual([await alive(host), host.app.bump()], [['other', 'shared'], 1])
  }, options)
}
