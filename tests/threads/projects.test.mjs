// 'use worker' and 'use shared' in the projects that people have, and beside vpt's other features.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { develop } from '../support/devtools.mjs'
import { collect, consoleText } from '../support/hotcode.mjs'
import { PAGE, ROOT, appJson, files, holders, homeOf, mentions, padding, place, placeInPlace, plain, project, projectFile, read, scratch, shipped, succeeds, tree, unit, uploaded, write } from '../support/index.mjs'
import { startJob, withJob } from '../support/threads.mjs'
import { launchWithWorker, settled } from '../support/worker.mjs'

const ADDER = Buffer.from('0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b', 'hex')
const IDS = `'use shared'\nlet id = 0; export async function nextId() { return 'IDS_MARK ' + ++id }`
const TICKET = `import { nextId } from './ids.js'; export async function ticket() { return nextId() }`
const DIALECTS = { 'exact modules': {}, transpiled: projectFile({ es6: true, enhance: true, minified: true }) }

const mainBytes = out => uploaded(out).filter(file => !/^(vpt-worker|sub)\//.test(file)).reduce((sum, file) => sum + fs.statSync(path.join(out, file)).size, 0)

test('an app with neither directive pays nothing, and one with both at most 4 KB of main', () => {
  const built = (worker, shared) => place(project({
    ...projectFile({ minified: true }), 'app.js': `const job = require('./job.js'); App({ job })`,
    'job.js': `${worker}\n${TICKET}`, 'ids.js': IDS.replace(`'use shared'`, shared),
  }))
  const [neither, onlyShared, both] = [built('', ''), built('', `'use shared'`), built(`'use worker'`, `'use shared'`)]
  assert.deepEqual([holders(neither, 'Worker'), holders(onlyShared, 'Worker'), 'workers' in JSON.parse(read(onlyShared, 'app.json'))], [[], [], false])
  assert.ok(mainBytes(both) - mainBytes(neither) <= 4096, `it costs ${mainBytes(both) - mainBytes(neither)} bytes`)
})

for (const [dialect, settings] of Object.entries(DIALECTS)) {
  test(`${dialect}: each thread has its own instance of an ordinary module, and only the worker has what only it needs`, async t => {
    const { job, api, out, root } = await startJob(t, withJob(`import { bump } from './lib/count.js'; import { viaHelper } from './lib/helper.js'
      class Index { *words() { yield* ['WORKER_MARK'] } }
      export async function count() { return [bump(), ...new Index().words(), await viaHelper()] }`, {
      ...settings, 'ids.js': IDS,
      'app.js': `import * as job from './job.js'; import { bump } from './lib/count.js'; import { viaHelper } from './lib/helper.js'; App({ job, bump, viaHelper })`,
      'lib/count.js': 'let count = 0; export const bump = () => ++count',
      'lib/helper.js': `const ids = require('../ids.js'); exports.viaHelper = () => ids.nextId()`,
    }))
    assert.deepEqual(plain([api.bump(), api.bump(), await api.viaHelper(), await job.count()]), [1, 2, 'IDS_MARK 1', [1, 'WORKER_MARK', 'IDS_MARK 2']])
    assert.deepEqual(['WORKER_MARK', 'IDS_MARK'].map(mark => holders(out, mark).map(file => file.startsWith(root))), [[true], [false]])
  })

  test(`${dialect}: the worker has npm packages, import() and computed paths`, async t => {
    const bundle = `module.exports = (function () { var other = function (name) { return require(name) }; return { size: other('base').size + 1 } })()\n//miniprogram-npm-outsideDeps=["base"]`
    const { job } = await startJob(t, withJob(`import kit from 'kit'
      export async function all(name) { return [kit.size, (await import('./rare.js')).rare, (await import('./words/' + name + '.js')).word, require('./tables/' + name).row] }`, {
      ...settings, 'miniprogram_npm/kit/index.js': bundle, 'miniprogram_npm/base/index.js': 'exports.size = 6',
      'rare.js': `export const rare = 'rare'`, 'words/zh.js': `export const word = '茶'`, 'words/en.js': `export const word = 'tea'`, 'tables/zh.js': 'exports.row = 3',
    }))
    assert.deepEqual(plain(await job.all('zh')), [7, 'rare', '茶', 3])
  })

  test(`${dialect}: a game has both kinds of module, and wasm in a subpackage`, async t => {
    const dir = scratch()
    write(dir, {
      ...settings, 'game.json': JSON.stringify({ subpackages: [{ name: 'maths', root: 'maths' }] }), 'maths/game.js': '', 'maths/add.wasm': ADDER, 'ids.js': IDS,
      'game.js': `import * as job from './job.js'; GameGlobal.job = job`,
      'job.js': `'use worker'\n${TICKET}\nexport async function add(a, b) { return (await WXWebAssembly.instantiate('maths/add.wasm', {})).instance.exports.add(a, b) }`,
    })
    const { job } = launchWithWorker(t, place(dir)).api
    assert.deepEqual([await settled(job.ticket()), await settled(job.add(2, 3))], ['IDS_MARK 1', 5])
  })
}

test('JSON, constants, a default export and names that are text cross as they are', async t => {
  const { api, job } = await startJob(t, withJob(`import table from './table.json' with { type: 'json' }
    export const LIMIT = -1e3, BIG = 10n, TEXT = \`'"</script>\`, NONE = undefined
    async function size() { return table.size }
    export { size as 'the size', size as then_, size as __proto__ }
    export default size`, { 'table.json': '{ "size": 3 }' }))
  assert.deepEqual([api.job.LIMIT, api.job.BIG, api.job.TEXT, api.job.NONE], [-1000, 10n, `'"</script>`, undefined])
  assert.deepEqual([await job.default(), await job['the size'](), await settled(api.job.__proto__())], [3, 3, 3])
})

test('TypeScript, a BOM, CRLF, comments, either quote and Chinese names make no difference', async t => {
  const { job } = await startJob(t, {
    ...projectFile({ useCompilerPlugins: ['typescript'] }),
    'app.ts': `import * as job from './任务/搜 索'; App({ job })`,
    '任务/搜 索.ts': `\ufeff/* 许可 */\r\n// 说明\r\n'use strict';\r\n"use worker";\r\nimport { nextId, type Id } from './编号'\r\nexport type Ticket = Id\r\nexport const KIND = 'a' as const
      export async function ticket(): Promise<Ticket> { return nextId() }\r\nexport const where = async (): Promise<string> => typeof wx\r\n`,
    '任务/编号.ts': `${IDS}\nexport type Id = string`,
  })
  assert.equal(await job.ticket(), 'IDS_MARK 1')
})

test('wasm stays where the worker finds it, and its subpackage is downloaded first', async t => {
  const { job, host } = await startJob(t, withJob(`export async function add(file) {
      const { instance } = await WXWebAssembly.instantiate(file ? '/shop/add.wasm' : 'wasm/add.wasm', {}); return instance.exports.add(1, 2) }`, {
    ...appJson({ subPackages: [{ root: 'shop', pages: ['cart'] }] }), ...unit('shop/cart', 'Page({})'), 'shop/add.wasm': ADDER, 'wasm/add.wasm': ADDER,
  }), '--main-budget', '0', '--move-assets')
  assert.deepEqual([await job.add(0), await job.add(1), host.stats.downloads.map(done => done.package)], [3, 3, ['shop']])
})

test('pages in several packages, which move, share one worker and one shared module', async t => {
  const page = up => `import { ticket } from '${up}job.js'; import { nextId } from '${up}ids.js'; Page({ ticket, nextId })`
  const out = place(project({
    ...appJson({ pages: [PAGE, 'pages/far/index'], subPackages: ['a', 'b'].map(root => ({ root, pages: ['index'] })) }), 'app.js': 'App({})',
    ...unit('pages/far/index', `${page('../../')}; ${padding(9000)} // FAR`), ...unit('a/index', page('../')), ...unit('b/index', page('../')),
    'job.js': `'use worker'\n${TICKET}`, 'ids.js': IDS,
  }), '--main-budget', '0')
  assert.match(homeOf(out, 'xxxxxxxx'), /^pages/)
  const { host, stats } = launchWithWorker(t, out), seen = []
  for (const route of ['b/index', 'pages/far/index', 'a/index']) {
    const opened = await host.openPage(route)
    seen.push(await settled(opened.ticket()), await opened.nextId())
  }
  assert.deepEqual([seen.map(id => id.at(-1)).join(''), stats.workers], ['123456', 1])
})

test('a module of the worker, and a shared one, may be reached only by import()', async t => {
  const { api } = launchWithWorker(t, place(project({
    'app.js': `App({ job: () => import('./job.js'), ids: () => import('./ids.js') })`, 'ids.js': IDS,
    'job.js': `'use worker'\nexport async function ticket() { return (await import('./ids.js')).nextId() }`,
  })))
  assert.deepEqual([await settled((await api.job()).ticket()), await (await api.ids()).nextId()], ['IDS_MARK 1', 'IDS_MARK 2'])
})

test('a library that `async` names is there at once in the worker', async t => {
  const { job, api } = await startJob(t, withJob(`import { size } from 'kit'; const early = size(); export async function get() { return early }`, {
    'app.js': `import * as job from './job.js'; import { size } from 'kit'; App({ job, async later() { return size() } })`,
    'miniprogram_npm/kit/index.js': `exports.size = function () { return 'KIT_MARK' }`,
  }), '--async', 'kit')
  assert.deepEqual([await job.get(), await api.later()], ['KIT_MARK', 'KIT_MARK'])
})

test('settings name the modules of a build that has lost its directives', async t => {
  const sources = withJob(TICKET, { 'ids.js': IDS.replace(`'use shared'`, ''), 'vpt.config.json': '{ "useShared": "ids.js" }' })
  const { job } = await startJob(t, { ...sources, 'job.js': sources['job.js'].replace(`'use worker'`, '') }, '--use-worker', 'jo*.js')
  assert.equal(await job.ticket(), 'IDS_MARK 1')
})

test('placing in place twice changes nothing, restore gives the sources back, and the key goes with the last directive', () => {
  const dir = project(withJob(TICKET, { 'ids.js': IDS })), before = tree(dir)
  const once = shipped(placeInPlace(dir, '--in-place'))
  assert.deepEqual(shipped(placeInPlace(dir, '--in-place')), once)
  succeeds(['restore', dir])
  assert.deepEqual(tree(dir), before)

  const out = place(dir)
  write(dir, { 'job.js': TICKET })
  succeeds(['place', dir, '--out', out])
  assert.deepEqual([files(out).filter(file => /vpt-(worker|threads)/.test(file)), JSON.parse(read(out, 'app.json')).workers], [[], undefined])
})

test('why, the summary and the JSON tell where each module lives', () => {
  const dir = project(withJob(TICKET, { 'ids.js': IDS }))
  mentions(succeeds(['place', dir, '--out', scratch()]).stdout, /Threads\n\s+shared\s+ids\.js\n\s+worker\s+job\.js/)
  assert.deepEqual(JSON.parse(succeeds(['place', dir, '--out', scratch(), '--json']).stdout).threads, [{ module: 'ids.js', home: 'app' }, { module: 'job.js', home: 'worker' }])
  mentions(succeeds(['why', 'job.js', dir]).stdout, 'so it runs in the worker', 'only stubs that call the worker')
  mentions(succeeds(['why', 'ids.js', dir]).stdout, "it runs on the app's thread")
})

test("hotcode leaves the worker's code whole, though no training has run it", async t => {
  const cold = name => `export function ${name}() { return '${'x'.repeat(3000)}'.length }`
  const dir = project(withJob(`import { both } from './both.js'; import { nextId } from './ids.js'; export async function get() { return [both(), await nextId()] }`, {
    'app.js': `import * as job from './job.js'; import { both } from './both.js'; import { own } from './own.js'; App({ job, both, own })`,
    'both.js': cold('both'), 'own.js': cold('own'), 'ids.js': IDS,
  }))
  const configure = hotcode => write(dir, { 'vpt.config.json': JSON.stringify({ hotcode }) }), onHide = []
  configure({ command: 'slot' })
  const training = launchWithWorker(t, place(dir), { globals: { wx: { onAppHide: listener => onHide.push(listener) } } })
  onHide.forEach(listener => listener())
  collect(consoleText(training.host), path.join(dir, 'hotcode.json'))
  for (const command of ['split', 'remove']) {
    configure({ command, profile: 'hotcode.json' })
    assert.deepEqual(plain(await settled(launchWithWorker(t, place(dir)).api.job.get())), [3000, 'IDS_MARK 1'])
  }
})

test("under hot reload a page keeps its worker, and a save of the worker's code or of a shared module restarts the app", async t => {
  const home = word => ({ [`${PAGE}.js`]: `import * as job from '../../job.js'; import { nextId } from '../../ids.js'; Page({ job, nextId, word: '${word}' })` })
  const job = more => ({ 'job.js': `'use worker'\n${TICKET}\nimport.meta.hot?.accept(); let calls = 0; export async function count() { return ++calls${more} }` })
  const dev = await develop(t, { 'app.js': 'App({})', ...home('one'), ...job(''), 'ids.js': IDS }, { start: dir => launchWithWorker(t, dir) })
  await dev.host.openPage(PAGE)
  const ask = async () => [await settled(dev.page(PAGE).job.count()), await settled(dev.page(PAGE).job.ticket()), await dev.page(PAGE).nextId()]
  assert.deepEqual(await ask(), [1, 'IDS_MARK 1', 'IDS_MARK 2'])
  await dev.save(home('two'))
  assert.deepEqual([await ask(), dev.restarts], [[2, 'IDS_MARK 3', 'IDS_MARK 4'], 0])
  await dev.save({ 'ids.js': IDS.replace('IDS_MARK', 'EDITED') })
  mentions(dev.printed, 'the worker shares ids.js')
  await dev.host.openPage(PAGE)
  assert.deepEqual(await ask(), [1, 'EDITED 1', 'EDITED 2'])
  await dev.save(job(' * 10'))
  await dev.host.openPage(PAGE)
  assert.deepEqual([await settled(dev.page(PAGE).job.count()), dev.restarts], [10, 2])
})

test('the example of the docs works', async t => {
  const blocks = [...read(ROOT, 'docs/threads.md').matchAll(/```js\n\/\/ (\S+\.js)\n([^]*?)```/g)].map(([, name, code]) => [name, code])
  const out = place(project({ ...appJson({ pages: ['pages/shop/index'] }), 'app.js': 'App({})', ...unit('pages/shop/index', ''), ...Object.fromEntries(blocks) }))
  const products = [{ id: 1, title: 'green tea' }, { id: 2, title: 'rice' }, { id: 3, title: 'tea cup' }]
  const page = await launchWithWorker(t, out, { globals: { wx: { getStorageSync: () => products } } }).host.openPage('pages/shop/index')
  await settled(page.onSearch({ detail: { value: 'tea' } }))
  assert.deepEqual(plain(page.data), { progress: 0, ids: [1, 3] })
})
