// Hot reload under `--watch`, on a model of DevTools.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { SourceMap } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import { compiled, develop, snapshot } from '../support/devtools.mjs'
import { PAGE, appJson, component, homesOf, launch, mentions, place, plain, project, projectFile, read, scratch, shipped, unit, write } from '../support/index.mjs'
import { watch } from '../support/watch.mjs'

const HOME = `${PAGE}.js`
const word = value => ({ 'word.js': `global.runs.push('${value}'); export const word = '${value}'` })
const home = (more = '', head = '') => ({
  [HOME]: `import { next } from '../../store.js'; import { word } from '../../word.js'; ${head}
    Page({ next: () => next(), word: () => word, ${more} })`,
})
const APP = { 'app.js': 'global.runs = []; App({})', 'store.js': 'let n = 0; export const next = () => ++n; export let total = 0; export const add = () => { total++ }' }
const DIALECTS = { 'exact modules': {}, 'a transpiled project': projectFile({ es6: true, minified: true }) }

async function started(t, more, options) {
  const dev = await develop(t, { ...APP, ...word('ONE'), ...home(), ...more }, options)
  await dev.host.openPage(PAGE, { id: '7' })
  return dev
}
const runs = dev => plain(dev.host.context.global.runs)

async function assertHot(dev, changes) {
  const changed = await dev.save(changes)
  assert.deepEqual([dev.restarts, dev.host.errors], [0, []], dev.printed)
  return changed
}

async function assertRestarts(dev, changes, ...words) {
  const before = dev.restarts
  await dev.save(changes)
  assert.equal(dev.restarts, before + 1)
  const lines = dev.printed.split('\n').filter(line => line.includes('restart'))
  assert.equal(lines.length, 1, dev.printed)
  mentions(lines[0], ...words)
}

for (const [dialect, settings] of Object.entries(DIALECTS)) {
  test(`${dialect}: an edit rewrites only the page, and other modules keep their state`, async t => {
    const dev = await started(t, settings)
    dev.page(PAGE).next()
    for (const value of ['TWO', 'ONE']) {
      assert.deepEqual(await assertHot(dev, word(value)), [HOME])
      assert.equal(dev.page(PAGE).word(), value)
    }
    assert.deepEqual([dev.page(PAGE).next(), runs(dev)], [2, ['ONE', 'TWO', 'ONE']])
  })

  test(`${dialect}: a new import does not run the module that it reads from again, and a new file arrives`, async t => {
    const dev = await started(t, { ...settings, 'app.js': `import './store.js'; global.runs = []; App({})` })
    dev.page(PAGE).next()
    await assertHot(dev, {
      ...home('sum: () => (add(), [total, all.total, fresh])', `import { add, total } from '../../store.js'; import * as all from '../../store.js'; import { fresh } from '../../a/fresh.js'`),
      'a/fresh.js': `import old from './b/old.js'; import { next } from '../store.js'; export const fresh = old.v + next()`,
      'a/b/old.js': `module.exports = { v: 'n' }`,
    })
    assert.deepEqual(plain(dev.page(PAGE).sum()), [1, 1, 'n2'])
    await assertHot(dev, { 'a/b/old.js': `module.exports = { v: 'm' }` })
    assert.deepEqual(plain(dev.page(PAGE).sum()), [2, 2, 'm3'])
    assert.deepEqual(plain((await launch(t, compiled(snapshot(dev.out))).openPage(PAGE)).sum()), [1, 1, 'm1'])
  })

  test(`${dialect}: lazy code is hot, also what is new to it, and with top-level await`, async t => {
    const dev = await started(t, { ...settings, ...home(`load: () => import('../../lazy.js')`), 'lazy.js': `await 0; export const v = 'ONE'` })
    assert.equal((await dev.page(PAGE).load()).v, 'ONE')
    await assertHot(dev, { 'lazy.js': `import { more } from './more.js'; await 0; export const v = 'TWO' + more`, 'more.js': `export const more = '!'` })
    assert.equal((await dev.page(PAGE).load()).v, 'TWO!')
    assert.deepEqual(runs(dev), ['ONE'])
  })

  test(`${dialect}: a module accepts one that it imports, and its own users do not run`, async t => {
    const dev = await started(t, {
      ...settings,
      'word.js': `import { v } from './inner/index.js'; global.runs.push('outer'); export let word = v
        import.meta.hot?.accept('./inner', next => { word = next.v })
        import.meta.hot?.accept(['./none.js', './inner/index.js'], ([none, inner]) => global.runs.push(none, inner.v))`,
      'inner/index.js': `export const v = 'ONE'`,
    })
    await assertHot(dev, { 'inner/index.js': `export const v = 'TWO'` })
    assert.deepEqual([dev.page(PAGE).word(), runs(dev)], ['TWO', ['outer', null, 'TWO']])
  })

  test(`${dialect}: a module that accepts itself recovers from a save that throws`, async t => {
    const accepting = (value, first = '') => ({
      'inner.js': `${first}; export const v = '${value}'
        if (import.meta.hot) { import.meta.hot.dispose(data => { data.last = v }); import.meta.hot.accept(next => global.runs.push(import.meta.hot.data.last + next.v)) }`,
    })
    const dev = await started(t, { ...settings, 'word.js': `import './inner.js'; global.runs.push('outer'); export const word = 1`, ...accepting('a') })
    await assertHot(dev, accepting('b', 'global.none()'))
    mentions(String(dev.host.logs[0].args[0]), 'none')
    await assertHot(dev, accepting('c'))
    await assertHot(dev, accepting('d'))
    assert.deepEqual(runs(dev), ['outer', 'ac', 'cd'])
  })

  test(`${dialect}: a page whose call of Page lies in an unchanged module is registered again`, async t => {
    const dev = await started(t, { ...settings, [HOME]: `import '../../real.js'; import '../../word.js'`, 'real.js': `Page({ data: { a: 1 }, real: true })` })
    await assertHot(dev, word('TWO'))
    assert.deepEqual([dev.page(PAGE).real, runs(dev)], [true, ['ONE', 'TWO']])
  })
}

for (const [kind, define] of Object.entries({
  Page: data => `Page({ data: ${data}, onLoad(query) { this.seen = [query.id, this.route, this.data.typed] } })`,
  Component: data => `Component({ data: ${data}, methods: { onLoad(query) { this.seen = [query.id, this.route, this.data.typed] } } })`,
  'a behavior': data => `const inner = Behavior({ methods: { onLoad(query) { this.seen = [query.id, this.route, this.data.typed] } } })
    Component({ data: ${data}, behaviors: [Behavior({ behaviors: [inner] })] })`,
})) {
  test(`each instance of a page built with ${kind} keeps its data and query, but for what the edit has changed`, async t => {
    const dev = await started(t, { [HOME]: define(`{ typed: '', list: [1], gone: 1 }`) })
    await dev.host.openPage(PAGE, { id: '8' })
    dev.host.shown.forEach(({ page }, index) => page.setData({ typed: `t${index}`, list: [5], gone: 2, later: index }))
    for (const added of [1, 2]) {
      await assertHot(dev, { [HOME]: define(`{ typed: '', list: [1, 2], added: ${added} }`) })
      assert.deepEqual(plain(dev.host.shown.map(({ page }) => [page.seen, page.data])), [0, 1].map(index =>
        [[String(7 + index), PAGE, `t${index}`], { typed: `t${index}`, list: [1, 2], added, later: index }]))
    }
    assert.equal((await dev.host.openPage(PAGE)).data.typed, '')
  })
}

test('a reloaded component names no behavior that its view has not heard of, and has what that has', async t => {
  const shared = value => ({ 'shared.js': `export const shared = Behavior({ data: { a: '${value}' }, methods: { get: () => '${value}' }, attached() { global.runs.push('${value}') } })` })
  const dev = await started(t, {
    ...unit(PAGE, 'Page({})', { usingComponents: { card: '/card' } }), ...shared('ONE'),
    ...component('card', `import { shared } from './shared.js'; Component({ behaviors: [shared], data: { b: 1 } })`),
  })
  const options = () => dev.host.definitions.get('card').options, known = options().behaviors
  await assertHot(dev, shared('TWO'))
  assert.ok(options().behaviors.every(behavior => known.includes(behavior)))
  options().behaviors.forEach(behavior => behavior.lifetimes.attached())
  assert.deepEqual([plain(options().data), options().methods.get(), runs(dev)], [{ a: 'TWO', b: 1 }, 'TWO', ['TWO']])
})

test('where DevTools keeps the instance, a page that is opened later does not get its data', async t => {
  const dev = await started(t, home(`data: { typed: '' }`), { replays: false })
  dev.page(PAGE).setData({ typed: 'mine' })
  await assertHot(dev, word('TWO'))
  assert.deepEqual([dev.page(PAGE).word(), (await dev.host.openPage(PAGE)).data.typed], ['TWO', ''])
})

test('CommonJS is hot, however it is required', async t => {
  const values = v => Object.fromEntries(['lib/bare.js', 'lang/en.js', 'far/late.js'].map(name => [name, `module.exports = '${v}'`]))
  const dev = await started(t, {
    ...projectFile({}), ...appJson({ subPackages: [{ root: 'far', pages: [] }] }), ...values('ONE'),
    'count.js': 'var n = 0; module.exports = function () { return ++n }',
    'all.js': `var bare = require('lib/bare'); exports.get = function (lang) { return Promise.all([bare, require('./lang/' + lang), require.async('./far/late.js')]) }`,
    [HOME]: `Page({ get: require('../../all').get, next: require('../../count') })`,
  })
  assert.deepEqual([plain(await dev.page(PAGE).get('en')), dev.page(PAGE).next()], [['ONE', 'ONE', 'ONE'], 1])
  await assertHot(dev, values('TWO'))
  assert.deepEqual([plain(await dev.page(PAGE).get('en')), dev.page(PAGE).next()], [['TWO', 'TWO', 'TWO'], 2])
})

test('a script that travels in a page is transpiled as it would be in its own file', async t => {
  const dev = await started(t, { ...projectFile({ es6: true }), [HOME]: `var w = require('../../word.js'); Page({ word: function () { return w.word } })` })
  await assertHot(dev, { 'word.js': 'export const word = Object.prototype.toString.call(async function () {})' })
  assert.equal(dev.page(PAGE).word(), '[object Function]')
  await assertRestarts(dev, { 'word.js': '// use strict disable;\nexports.word = (function () { return typeof this })()' }, 'word.js')
  assert.equal((await dev.host.openPage(PAGE)).word(), 'object')
})

test('each copy of a component, and of the script that they share, gets the new code', async t => {
  const uses = { usingComponents: { card: '/ui/card' } }, roots = ['a', 'b']
  const dev = await develop(t, {
    ...projectFile({}), ...APP, ...appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })) }), ...unit('a/p', 'Page({})', uses), ...unit('b/p', 'Page({})', uses),
    ...component('ui/card', `var text = require('./text.js'); Component({ methods: { text: function () { return text() } } })`),
    'ui/text.js': `var n = 0; module.exports = function () { return 'ONE_MARK${'x'.repeat(3000)}' + ++n }`,
  }, { flags: ['--main-budget', '0'] })
  assert.deepEqual(homesOf(dev.out, 'ONE_MARK'), roots)
  await dev.host.openPage('a/p')
  await assertHot(dev, { 'ui/text.js': `var n = 0; module.exports = function () { return 'TWO' + ++n }` })
  await dev.host.openPage('b/p')
  assert.deepEqual(roots.map(root => dev.host.definitions.get(dev.host.usedBy(`${root}/p`)[0].name).options.methods.text()), ['TWO1', 'TWO2'])
})

test('an independent subpackage is hot with its own modules', async t => {
  const dev = await started(t, {
    ...appJson({ subPackages: [{ root: 'solo', pages: ['p'], independent: true }] }),
    ...unit('solo/p', `import { word } from '../word.js'; Page({ word: () => word })`),
  })
  await dev.host.openPage('solo/p')
  await assertHot(dev, word('TWO'))
  assert.deepEqual([PAGE, 'solo/p'].map(route => dev.page(route).word()), ['TWO', 'TWO'])
})

test('a computed import() gets the newest code', async t => {
  const dev = await started(t, { ...home('load: name => import(`../../lang/${name}.js`)'), 'lang/en.js': `export default 'ONE'` })
  await dev.page(PAGE).load('en')
  await assertHot(dev, { 'lang/en.js': `export default 'TWO'` })
  assert.equal((await dev.page(PAGE).load('en')).default, 'TWO')
})

test('a syntax error writes nothing, and code that throws loses no state', async t => {
  const dev = await started(t)
  dev.page(PAGE).next()
  assert.deepEqual(await dev.saveBroken({ 'word.js': 'export const' }), [])
  await dev.save({ 'word.js': `export const word = global.none()` })
  assert.deepEqual([dev.host.errors.splice(0).length, dev.page(PAGE).word()], [1, 'ONE'])
  await assertHot(dev, word('TWO'))
  assert.deepEqual([dev.page(PAGE).word(), dev.page(PAGE).next()], ['TWO', 2])
})

test('a template, a style and an image change no script', async t => {
  const dev = await started(t)
  const changes = { 'logo.png': 'png', [`${PAGE}.wxml`]: '<text/>', [`${PAGE}.wxss`]: 'text{color:red}' }
  assert.deepEqual((await assertHot(dev, changes)).sort(), Object.keys(changes))
})

test('what cannot be hot restarts the app, with one line that names the file', async t => {
  const many = Array.from({ length: 51 }, (_, index) => `pages/p${index}/index`)
  const dev = await started(t, {
    ...projectFile({ es6: true }), ...appJson({ pages: [PAGE, ...many], workers: 'workers' }),
    ...Object.assign({}, ...many.map(route => unit(route, `import '../../wide.js'; Page({})`))), 'wide.js': '',
    ...unit(PAGE, '', { usingComponents: { card: '/ui/card' } }),
    ...home('', `import 'kit'; export const later = () => require('../../ui/card.js')`),
    ...component('ui/card', 'Component({})'), 'miniprogram_npm/kit/index.js': '', 'workers/w.js': 'import.meta.hot?.accept()',
    'app.js': `import './config.js'; global.runs = []; App({})`, 'config.js': '',
  })
  dev.host.runWorker('workers/w.js').close()
  const edits = { 'config.js': 'app.js', 'wide.js': 'more than 50', 'miniprogram_npm/kit/index.js': "npm's", 'workers/w.js': "worker's", 'ui/card.js': 'another script' }
  for (const [file, why] of Object.entries(edits)) await assertRestarts(dev, { [file]: `${read(dev.dir, file)};global.edited = 1` }, file, why)
  await assertRestarts(dev, { [`${PAGE}.json`]: '{ "navigationBarTitleText": "T", "usingComponents": { "card": "/ui/card" } }' }, `${PAGE}.json`)
  await assertRestarts(dev, { 'app.wxss': 'page{color:red}' }, 'app.wxss')
})

test('a new watcher restarts the app once, even if the code is what it first was', async t => {
  const dev = await started(t)
  await assertHot(dev, word('TWO'))
  await assertHot(dev, word('ONE'))
  await dev.restartWatcher()
  await dev.host.openPage(PAGE)
  await dev.save(word('THREE'))
  assert.deepEqual([dev.restarts, dev.page(PAGE).word()], [1, 'THREE'])
})

test('the setting is watched where DevTools writes it, and with it off the scripts are those of a plain build', async t => {
  const guarded = { 'store.js': `${APP['store.js']}; import.meta.hot?.accept()` }
  const dev = await started(t, { ...projectFile({ es6: true, compileHotReLoad: true }), ...guarded })
  const scripts = dir => Object.entries(shipped(dir)).filter(([name]) => name.endsWith('.js'))
  const turn = (file, isOn) => dev.after(() => write(dev.out, { [file]: JSON.stringify({ setting: { compileHotReLoad: isOn } }) }))
  await turn('project.private.config.json', false)
  assert.deepEqual(scripts(dev.out), scripts(place(dev.dir)))
  assert.deepEqual((await dev.write(word('TWO'))).changed, ['word.js'])
  await dev.deliver(await turn('project.private.config.json', true))
  assert.deepEqual((await dev.write(word('THREE'))).changed, [HOME])

  fs.rmSync(path.join(dev.out, 'project.private.config.json'))
  await dev.after(() => write(dev.out, { 'project.config.json': read(dev.out, 'project.config.json').replace(/("compileHotReLoad": ?)true/, '$1false') }))
  assert.deepEqual(scripts(dev.out), scripts(place(dev.dir)))
})

test('a first build that fails with the setting off is tried again only after a save', async t => {
  const dir = project({ ...projectFile({ compileHotReLoad: false }), 'app.js': 'App({' }), watcher = watch([dir, '--out', scratch(), '--watch'])
  t.after(watcher.stop)
  await watcher.until(() => mentions(watcher.printed.stderr, 'app.js'))
  write(dir, { 'app.js': 'App({})' })
  await watcher.until(() => assert.ok(watcher.runs().length))
  assert.equal(watcher.printed.stderr.match(/^error/gm).length, 1)
})

test('a project file above the output is read too', async t => {
  const out = path.join(compiled({ ...projectFile({}, { miniprogramRoot: 'dist' }), 'project.private.config.json': '\ufeff{ "setting": { "compileHotReLoad": false } }' }), 'dist')
  const dev = await started(t, {}, { out })
  assert.deepEqual((await dev.write(word('TWO'))).changed, ['word.js'])
  await dev.after(() => fs.rmSync(path.join(out, '../project.private.config.json')))
  assert.deepEqual((await dev.write(word('THREE'))).changed, [HOME])
})

test('under Skyline every save restarts the app', async t => {
  const dev = await started(t, { ...appJson({ renderer: 'skyline' }), 'store.js': `${APP['store.js']}; import.meta.hot?.accept()` })
  await assertRestarts(dev, word('TWO'), 'word.js', 'Skyline')
  assert.equal((await dev.host.openPage(PAGE)).word(), 'TWO')
  await assertRestarts(dev, { [`${PAGE}.wxml`]: '<text/>' }, `${PAGE}.wxml`)
})

test('source maps lead from a page, and from the code that it carries, to their sources', async t => {
  const dev = await started(t, { ...projectFile({ es6: true }), ...home(`\n\nmark: 'PAGE_MARK'`) })
  await assertHot(dev, { 'word.js': `\n\n\nexport const word = 'WORD_MARK'` })
  const lines = read(dev.out, HOME).split('\n'), map = new SourceMap(JSON.parse(read(dev.out, `${HOME}.map`)))
  const originOf = mark => {
    const line = lines.findIndex(text => text.includes(mark)), { originalSource, originalLine } = map.findEntry(line, lines[line].indexOf(mark))
    return `${path.posix.join(path.posix.dirname(HOME), originalSource)}:${originalLine + 1}`
  }
  assert.deepEqual(['PAGE_MARK', 'WORD_MARK'].map(originOf), [`${HOME}:4`, 'word.js:4'])
})
