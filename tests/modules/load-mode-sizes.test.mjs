// An app ships the code of only the load modes that it uses.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { holders, launch, place, project, read } from '../support/index.mjs'

const app = (head, more) => ({
  'app.js': `${head}; import { v } from './dep.js'; App({ use: () => v, load: () => import('./lazy.js') })`, 'dep.js': 'export const v = 1', 'lazy.js': 'export const w = 2', ...more,
})

// Each mode, and text in its code that compaction cannot rename.
const MODES = {
  defer: { files: app(`import defer * as ns from './dep.js'; global.ns = ns`), marks: ['Deferred Module', 'cannot run deferred'] },
  lazy: { files: app(''), flags: ['--lazy', 'dep.js'], marks: [] },
  json: { files: app(`import data from './data.json' with { type: 'json' }`, { 'data.json': '1' }), marks: ['JSON.parse'] },
  unload: { files: app(`import { unload } from 'vpt:runtime'; global.unload = unload`), marks: ['cannot unload', 'still loading'] },
  none: { files: app(''), marks: [] },
  ready: { files: app(`import { ready } from 'vpt:runtime'; global.ready = ready`), marks: [] },
}
const ALL_MARKS = Object.values(MODES).flatMap(({ marks }) => marks)
const placed = ({ files, flags = [] }) => place(project(files), ...flags)

for (const [name, mode] of Object.entries(MODES)) {
  test(`an app that uses ${name} ships no other mode`, async t => {
    const out = placed(mode), host = launch(t, out)
    assert.deepEqual(ALL_MARKS.filter(mark => holders(out, mark).length), mode.marks)
    assert.deepEqual([host.app.use(), (await host.app.load()).w], [1, 2])
  })
}

test('--lazy adds to the runtime, and JSON does not', () => {
  const runtime = name => read(placed(MODES[name]), 'vpt/runtime.js')
  assert.ok(runtime('lazy').length > runtime('none').length + 100)
  assert.equal(runtime('json'), runtime('none'))
})
