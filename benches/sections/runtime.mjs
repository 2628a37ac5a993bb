// What placing costs an app, in bytes and in the time of a call.
import fs from 'node:fs'
import path from 'node:path'
import { PAGE, lazyApp, packages, place, project, scripts, unit } from '../../tests/support/index.mjs'
import { DIST } from '../support/bigapp.mjs'
import { atMost, number, percent, table, times } from '../support/markdown.mjs'
import { probe } from '../support/process.mjs'
import { sum } from '../support/statistics.mjs'

const [MOST_FIXED, MOST_CAPSULES, MOST_FOR_LIBRARIES] = [6000, 0.01, 2048]

const withHead = head => ({ ...lazyApp(), 'app.js': `${head}; ${lazyApp()['app.js']}` })
const APPS = {
  'import()': [lazyApp()],
  'and top-level await': [lazyApp('export const v = await 1')],
  'and import() of an expression': [lazyApp('export const load = name => import(name)')],
  'and `import defer`': [{ ...lazyApp(`import defer * as ns from './dep.js'; export { ns }`), 'common/dep.js': 'export const v = 1' }],
  'and `--lazy`': [{ ...lazyApp(`export { v } from './dep.js'`), 'common/dep.js': 'export const v = 1' }, '--lazy', 'common/dep.js'],
  'and `unload`': [withHead(`import { unload } from 'vpt:runtime'`)],
}

const bytesOf = (dir, files) => sum(files.map(file => fs.statSync(path.join(dir, file)).size))

function fixedBytes() {
  return table(Object.entries(APPS).map(([name, [files, ...flags]], i) => {
    const dir = project(files), lazy = scripts(dir).filter(file => file.startsWith('common/'))
    const added = packages(place(dir, ...flags)).bytes.get('') - (packages(dir).bytes.get('') - bytesOf(dir, lazy))
    return { 'An app with': name, 'Bytes added to main': number(added), 'Target': i ? '' : atMost(added, MOST_FIXED, number) }
  }))
}

const WAITING = {
  'An async function': use => `Page({ async send() { ${use} } })`,
  'A page': use => `Page({ onLoad() { ${use} } })`,
  'A page that is a component, with behaviors, observers and `pageLifetimes`': use =>
    `Component({ behaviors: [Behavior({})], observers: {}, pageLifetimes: {}, attached() { ${use} } })`,
}

function libraryBytes() {
  const mainOf = (page, ...flags) => packages(place(project({ 'app.js': 'App({})', 'plot.js': 'exports.draw = n => n', ...unit(PAGE, page) }), '--minify', ...flags)).bytes.get('')
  return table(Object.entries(WAITING).map(([name, page]) => {
    const added = mainOf(`const plot = require('../../plot.js'); ${page('plot.draw()')}`, '--async', 'plot.js') - mainOf(page(`import('../../plot.js').then(plot => plot.draw())`))
    return { 'What waits for an async library': name, 'Bytes more than with import()': number(added), 'Target': atMost(added, MOST_FOR_LIBRARIES, number) }
  }))
}

function capsuleBytes() {
  const out = place(DIST, '--target', 'esnext'), before = bytesOf(DIST, scripts(DIST)), added = bytesOf(out, scripts(out)) - before
  return `With no lowering, capsules, the runtime and its tables add ${number(added)} bytes to bigapp's ${number(before)}: `
    + `${percent(added / before)} (${atMost(added / before, MOST_CAPSULES, percent)}).`
}

const CALLS = {
  'A local function': 'near', 'An import': 'far', 'An import on a cycle': 'cyclic', 'An import of a `--lazy` chunk': 'lazy', 'A member of a namespace': 'ns.far',
  'A member of a required module': 'required.far', 'An import of an async library': 'awaited', 'A member of a required async library': 'library.awaited',
}

function callTime() {
  const step = name => `export function ${name}(n) { return n + 1 }`
  const loops = Object.entries(CALLS).map(([name, callee]) => `'${name}'(count) { let n = 0; for (let i = 0; i < count; i++) n = ${callee}(n); return n }`)
  const out = place(project({
    'app.js': `import './cyclic.js'; import { loops } from './loops.js'; App(loops)`,
    'loops.js': `import { far } from './far.js'; import * as ns from './far.js'; import { cyclic } from './cyclic.js'; import { lazy } from './lazy.js'
      import { awaited } from './awaited.js'
      const required = require('./required.js'), library = require('./library.js')
      function near(n) { return n + 1 }
      export const loops = { async ready() { return [awaited, library] }, ${loops} }`,
    'awaited.js': step('awaited'), 'required.js': 'exports.far = n => n + 1', 'library.js': 'exports.awaited = n => n + 1',
    'far.js': step('far'), 'lazy.js': step('lazy'), 'cyclic.js': `import './loops.js'; ${step('cyclic')}`,
  }), '--lazy', 'lazy.js', '--async', 'awaited.js', '--async', 'library.js')
  const results = Object.entries(probe('call-time.mjs', ['--jitless'], out))
  return table(results.map(([name, time]) => ({ 'A call under `--jitless`': name, 'With its loop': `${number(time, 1)} ns`, 'Against local': times(time / results[0][1]) })))
}

export default () => [fixedBytes(), libraryBytes(), capsuleBytes(), callTime()]
