// For the tests of load modes: modules that note when they run, on clients with and without Proxy.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { launch, place, plain, project } from './index.mjs'

export { thrownBy } from './hotcode.mjs'

/** Each of { name: code } as name.js, which notes its name before the rest of its body runs. */
export const traced = modules => Object.fromEntries(Object.entries(modules).map(([name, code]) => [`${name}.js`, `global.ran.push('${name}'); ${code}\nexport {}`]))

export const rejection = promise => promise.then(() => assert.fail('it loaded'), error => error)

/** The first download of every package fails. */
export const FAILS_ONCE = { failDownload: (_, attempt) => attempt === 1 }

/** Boots `out`. `ran()` gives the traced modules that have run since it was last called. */
export function launchTraced(t, out, { prelude = '', ...options } = {}) {
  const host = launch(t, out, { prelude: `global.ran = []; ${prelude}`, ...options })
  return { ...host, ran: () => plain(host.globalThis.global.ran.splice(0)) }
}

/** Places `files` once, and tests `check(host)` on each kind of client. Other options go to the host. */
export function onEachClient(name, files, check, { flags = [], ...options } = {}) {
  let out
  for (const hasProxy of [true, false]) {
    test(`${name} (${hasProxy ? 'with' : 'without'} Proxy)`, t => {
      out ??= place(project(files), ...flags)
      return check({ ...launchTraced(t, out, { prelude: hasProxy ? '' : 'delete globalThis.Proxy', ...options }), hasProxy })
    })
  }
}
