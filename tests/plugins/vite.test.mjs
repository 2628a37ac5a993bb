// vpt/vite, with each bundler that it serves.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { openInDevTools, written } from '../support/devtools.mjs'
import { assertEdition } from '../support/editions.mjs'
import { stylesOf } from '../support/frameworks.mjs'
import { boot } from '../support/host.mjs'
import { PAGE, ROOT, appJson, component, exists, files, holders, homeOf, homesOf, launch, mentions, plain, projectFile, read, scratch, shipped, succeeds, tree, unit, write } from '../support/index.mjs'
import { install, installVpt, linkPackages } from '../support/install.mjs'
import { assertSamePicture, bytesOf, photo, png } from '../support/pictures.mjs'
import { THREAD_PACKAGE, THREAD_SOURCES, assertThreadsWork } from '../support/thread-sources.mjs'
import { keepRunning } from '../support/watch.mjs'
import { launchWithWorker, settled } from '../support/worker.mjs'

const OLDER_VITE = path.join(ROOT, 'fixtures/vite-5')
install(OLDER_VITE)

const plugin = `import vpt from 'vpt/vite'\nconst plugins = [vpt(JSON.parse(process.env.OPTIONS ?? '{}'))]\n`
const BUNDLERS = {
  Vite: { args: ['node_modules/vite/bin/vite.js', 'build'], config: { 'vite.config.mjs': `${plugin}export default { plugins }` } },
  'Vite 5': {
    args: ['node_modules/vite/bin/vite.js', 'build'],
    config: { 'vite.config.mjs': `${plugin}export default { plugins, css: { preprocessorOptions: { scss: { api: 'modern' } } } }` },
    viteHome: OLDER_VITE,
  },
  Rolldown: { args: ['node_modules/rolldown/bin/cli.mjs', '-c'], config: { 'rolldown.config.mjs': `${plugin}export default { plugins }` } },
  Rollup: {
    args: ['node_modules/rollup/dist/bin/rollup', '-c'],
    config: { 'rollup.config.cjs': `module.exports = { plugins: [require('vpt/vite')(JSON.parse(process.env.OPTIONS ?? '{}'))], output: { dir: 'dist' } }` },
  },
}

const under = (dir, sources) => Object.fromEntries(Object.entries(sources).map(([name, text]) => [path.posix.join(dir, name), text]))

function setUp({ args, config, viteHome }, sources, sourceDir = 'src') {
  const dir = scratch('我的 app')
  write(dir, { 'package.json': '{}', ...config, ...under(sourceDir, { ...appJson(), 'app.js': 'App({})', ...unit(PAGE, 'Page({})'), ...sources }) })
  installVpt(dir)
  linkPackages(dir, ['vite'], viteHome)
  linkPackages(dir, ['rolldown', 'rollup', 'sass', 'less'])
  const run = (options = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: dir, encoding: 'utf8', env: { ...process.env, OPTIONS: JSON.stringify(options) } })
    return { status, output: stdout + stderr }
  }
  const dist = path.join(dir, 'dist')
  return {
    dir,
    dist,
    run,
    build(options) {
      const { status, output } = run(options)
      assert.equal(status, 0, output)
      assert.doesNotMatch(output, /warning|deprecated/i)
      return dist
    },
    watch: () => keepRunning(process.execPath, [...args, '--watch'], { cwd: dir }),
  }
}

const WECHATS_WAYS = {
  ...appJson({ resolveAlias: { '~/*': '/*', '@lib/*': 'lib/*' }, subPackages: [{ root: 'shop', pages: ['cart'] }] }),
  'app.js': `import { state } from '~/state'; import { twice } from '@lib/math'; import kit from 'kit/base'; import { ask } from './lib/ask.js'
    App({ state, four: twice(2), kit, ask, load: () => import('./lazy.js') })`,
  'state.js': 'export const state = { items: 3 }',
  'lazy.js': `export const mark = 'LAZY_MARK'`,
  'lib/math.js': 'export const twice = n => n * 2',
  'lib/ask.js': `// 微信
    export const ask = () => Promise.all([
      require
        .async('../shop/prices.js'),
      require.async('~/shop/tax'),
      new Promise((resolve, reject) => require('../shop/prices', resolve, reject)),
    ])`,
  'shop/prices.js': `import { state } from '../state.js'; export const mark = 'PRICES_MARK', shared = state`,
  'shop/tax.js': `module.exports = { rate: require('rate.js').value }`,
  'shop/rate.js': `exports.value = 13`,
  ...unit(PAGE, `const { name } = require('./name'); const { state } = require('../../state.js'); Page({ name, state })`),
  'pages/i/name.js': `exports.name = 'tea'`,
  ...unit('shop/cart', `import { ask } from '../lib/ask.js'; import name from '../pages/i/name.js'; export default { ask, name }`, { usingComponents: { kit: 'kit/button' } }),
  ...component('miniprogram_npm/kit/button', `Component({ base: require('./base') })`),
  'miniprogram_npm/kit/base.js': 'module.exports = { size: 7 }',
  'logo.png': 'image',
}

for (const [name, bundler] of Object.entries(BUNDLERS)) {
  describe(name, () => {
    const withThreads = (more, config) => {
      const built = setUp({ ...bundler, config: { ...bundler.config, ...config } }, { ...THREAD_SOURCES, 'app.js': `import './threads.js'; App({})`, ...more })
      // Rollup alone finds no npm package, and reads no CommonJS.
      const cutter = `export default text => text.split(typeof wx === 'undefined' ? ' ' : 'CUTTER_MARK')`
      write(built.dir, name === 'Rollup' ? { 'src/jobs/word-cutter.js': cutter } : THREAD_PACKAGE)
      return built
    }

    test("'use worker' and 'use shared' get past the bundler, and past a rule that would mix the threads", async t => {
      const mixing = `output: { dir: 'dist', sourcemap: true, manualChunks: id => (/jobs|node_modules/.test(id) ? 'vendor' : undefined) }`
      const settings = name.startsWith('Vite') ? `build: { sourcemap: true, rollupOptions: { ${mixing} } }` : mixing
      for (const more of ['', settings]) {
        const file = name.startsWith('Vite') ? 'vite.config.mjs' : Object.keys(bundler.config)[0]
        const config = more && { [file]: bundler.config[file].replace(/(, output: .*)? \}$/, `, ${more} }`) }
        const dist = withThreads({}, config).build(), phone = launchWithWorker(t, dist)
        await assertThreadsWork(dist, phone.host.context.wx.threads, phone)
        assert.deepEqual(holders(dist, 'LARGE_MARK').map(holder => holder.split('/')[0]), [phone.root])
        if (more) mentions(read(dist, `${holders(dist, 'LARGE_MARK')[0]}.map`), 'jobs/tables.js"')
      }
    })

    if (name !== 'Rollup') {
      test('a module in the worker may be TypeScript, and await at its top level', async t => {
        const { build } = setUp(bundler, {
          'app.js': `import { area } from './shapes'; App({ area })`,
          'shapes.ts': `'use worker'\nimport { unit } from './units'\nexport interface Box { side: number }\nconst scale: number = await unit()
            export async function area({ side }: Box): Promise<string> { return typeof wx + side * side * scale }`,
          'units.ts': `'use shared'\nconst size = await Promise.resolve(10); export const unit = async (): Promise<number> => size`,
        })
        assert.equal(await settled(launchWithWorker(t, build()).api.area({ side: 2 })), 'undefined40')
      })
    }

    test('what the other thread cannot have is refused, with the line of its source', () => {
      const refusal = files => withThreads(files).run().output
      mentions(refusal({ 'jobs/ids.js': `'use shared'\n\nexport function nextId() {}` }), 'src/jobs/ids.js:3', 'it is not async')
      mentions(refusal({ 'app.js': `'use worker'\nApp({})` }), 'src/app.js:1', 'WeChat runs itself')
    })

    test('async takes out a library, with what only it needs', async t => {
      const isCommonjs = name !== 'Rollup'
      const { dir, build } = setUp(bundler, {
        'app.js': `import { state } from './state.js'; state.n++; App({ state })`,
        'state.js': `export const state = { n: 0, mark: 'STATE_MARK' }`,
        'words.js': `export const words = () => 'WORDS_MARK'`,
        'scale.js': `export const scale = n => 'SCALE_MARK ' + n`,
        'plot.js': `import { state } from './state.js'; import { scale } from './scale.js'; import { words } from './words.js'
          export const draw = () => 'PLOT_MARK ' + scale(state.n) + words().length`,
        'use.js': `import { draw } from './plot.js'; import sdk, { send } from '${isCommonjs ? 'chat-sdk' : './chat-sdk.js'}'
          export const use = () => [draw(), sdk.send(1), send(2)]`,
        'chat-sdk.js': `export const send = n => 'SDK_MARK ' + n; export default { send }`,
        ...unit(PAGE, `import { words } from '../../words.js'; import { use } from '../../use.js'; Page({ early: words(), use: async () => use() })`),
        ...unit('pages/j', `import { use } from '../use.js'; Page({ use: async () => use() })`),
        ...appJson({ pages: [PAGE, 'pages/j'] }),
      })
      write(dir, { 'node_modules/chat-sdk/index.js': `module.exports = { send: n => 'SDK_MARK ' + n }` })
      const dist = build({ async: ['src/plot.js', isCommonjs ? 'chat-sdk' : 'chat-sdk.js'] }), page = await launch(t, dist).openPage(PAGE)
      assert.deepEqual(plain([page.early, await page.use()]), ['WORDS_MARK', ['PLOT_MARK SCALE_MARK 110', 'SDK_MARK 1', 'SDK_MARK 2']])
      assert.deepEqual(['PLOT', 'SCALE', 'SDK', 'STATE'].map(mark => homeOf(dist, `${mark}_MARK`).slice(0, 3)), ['sub', 'sub', 'sub', ''])
    })

    test('aliases, sibling requires, require.async and miniprogram_npm mean what they do in WeChat', async t => {
      const project = setUp(bundler, WECHATS_WAYS), dist = project.build(), first = shipped(dist), host = launch(t, dist)
      assertEdition(dist, 2018)
      const home = await host.openPage(PAGE)
      assert.deepEqual([host.app.four, home.name, host.stats.downloads], [4, 'tea', []])
      assert.equal(home.state, host.app.state)
      const [prices, tax, again] = await host.app.ask()
      assert.deepEqual([prices.shared === host.app.state, again === prices, plain(tax)], [true, true, { rate: 13 }])
      assert.equal((await host.openPage('shop/cart')).name.name, 'tea')
      assert.equal([...host.definitions.values()].find(each => each.options.base).options.base, host.app.kit)
      assert.deepEqual([homeOf(dist, 'PRICES_MARK'), homeOf(dist, 'LAZY_MARK').slice(0, 4), read(dist, 'logo.png')], ['shop', 'sub/', 'image'])
      assert.deepEqual(shipped(project.build()), first)
    })

    test('the Sass and Less of a page are compiled, unless the tools will do it', () => {
      const styles = {
        'app.less': '@wide: 4rpx; .app { .inner { margin: @wide } }',
        [`${PAGE}.scss`]: `@use '../../theme'; .page { .inner { color: theme.$main } }`,
        '_theme.scss': '$main: teal;',
      }
      const dist = setUp(bundler, styles).build()
      mentions(stylesOf(dist, PAGE), /\.app \.inner \{\s*margin: 4rpx/, /\.page \.inner \{\s*color: teal/)
      assert.deepEqual(files(dist).filter(file => /\.(scss|less)$/.test(file)), [])

      const byTools = setUp(bundler, styles)
      write(byTools.dir, projectFile({ useCompilerPlugins: ['sass', 'less'] }, { miniprogramRoot: 'dist/' }))
      assert.deepEqual(files(byTools.build()).filter(file => /ss$/.test(file)), ['_theme.scss', 'app.less', `${PAGE}.scss`])
    })

    test("the source may be the project's root, and what others put in the output stays", t => {
      const project = setUp(bundler, { 'app.js': `App({ load: () => import('./lazy.js') })`, 'lazy.js': 'export const a = 1', 'a.png': 'image' }, '.')
      const first = tree(project.build())
      assert.deepEqual(Object.keys(first).filter(file => /config|package|^dist/.test(file)), [])
      assert.deepEqual(tree(project.build()), first)
      launch(t, project.dist)
      if (name.startsWith('Vite')) return // which empties its output
      write(project.dist, { 'notes.txt': 'mine', 'package.json': '{}', 'app.js': `${first['app.js']}// an edit` })
      assert.deepEqual(tree(project.build(), ['notes.txt', 'package.json', 'app.js']), { 'notes.txt': 'mine', 'package.json': '{}', 'app.js': first['app.js'] })
    })

    test('lazy code may use top-level await', async t => {
      const dist = setUp(bundler, { 'app.js': `App({ load: () => import('./lazy.js') })`, 'lazy.js': 'export const price = await Promise.resolve(12)' }).build()
      assert.equal((await launch(t, dist).app.load()).price, 12)
    })

    test('errors fail the build', () => {
      const missing = setUp(bundler, appJson({ pages: ['pages/gone'] })).run()
      const awaiting = setUp(bundler, { 'app.js': 'await 1; App({})' }).run()
      const misspelt = setUp(bundler, {}).run({ budgte: 1 })
      assert.deepEqual([missing, awaiting, misspelt].map(run => run.status), [1, 1, 1])
      mentions(missing.output, 'pages/gone has no script', 'app.json:1')
      mentions(awaiting.output, 'top-level await in app.js')
      mentions(misspelt.output, /unknown key .?budgte.? in the plugin's options/, /did you mean .?budget/)
    })

    test('in watch mode a source file is the unit of hot reload', async t => {
      const page = (names, more) => `import { ${names} } from '../../store.js'; import { word } from '../../word.js'; Page({ next, word: () => word, ${more} })`
      const word = value => `export const word = '${value}'; import.meta.hot?.dispose(() => wx.told('${value}'))`
      const project = setUp(bundler, {
        [`${PAGE}.js`]: page('next', ''),
        'store.js': `let n = 0; export const next = () => ++n, peek = () => n`,
        'word.js': word('ONE_MARK'),
      })
      const watcher = project.watch(), told = []
      t.after(watcher.stop)
      await written(watcher, project.dist, 'ONE_MARK')
      const tools = openInDevTools(t, project.dist, { start: dir => boot(dir, { globals: { wx: { told: value => told.push(value) } } }) })
      ;(await tools.host.openPage(PAGE)).next()
      for (const [mark, file, code] of [['TWO_MARK', 'word.js', word('TWO_MARK')], ['PEEK_MARK', `${PAGE}.js`, page('next, peek', 'PEEK_MARK: peek')]]) {
        write(project.dir, { [`src/${file}`]: code })
        await written(watcher, project.dist, mark)
        const event = tools.nextEvent()
        assert.deepEqual(event.changed, [`${PAGE}.js`], watcher.printed.stdout)
        await tools.deliver(event)
      }
      assert.deepEqual([tools.page(PAGE).word(), tools.page(PAGE).PEEK_MARK(), told], ['TWO_MARK', 1, ['ONE_MARK']])
    })

    test("under hot reload the app is the same, with npm, styles, an async library and WeChat's ways", async t => {
      const isVite = name.startsWith('Vite'), kit = name === 'Rollup' ? '../../../node_modules/tools/index.js' : 'tools'
      const page = (names, more) => `import { ${names} } from '${kit}'; import { draw } from '../../plot.js'; ${isVite ? `import './look.css'` : ''}
        Page({ sum: async () => [${names}, draw()].join(), ${more} })`
      const project = setUp(bundler, { ...WECHATS_WAYS, [`${PAGE}.js`]: page('one', ''), 'pages/i/look.css': '.LOOK_ONE { color: red }', 'plot.js': `export const draw = () => 'PLOT_MARK'` })
      write(project.dir, {
        'vpt.config.json': '{ "async": ["src/plot.js"] }',
        'node_modules/tools/package.json': '{ "type": "module", "main": "index.js", "sideEffects": false }',
        'node_modules/tools/index.js': `export { one } from './one.js'; export { two } from './two.js'`,
        'node_modules/tools/one.js': 'export const one = [1]',
        'node_modules/tools/two.js': 'export const two = [2]',
      })
      const watcher = project.watch()
      t.after(watcher.stop)
      await written(watcher, project.dist, 'PLOT_MARK')
      const tools = openInDevTools(t, project.dist), [prices, tax] = await tools.host.app.ask()
      assert.deepEqual([prices.shared === tools.host.app.state, plain(tax), (await tools.host.app.load()).mark], [true, { rate: 13 }, 'LAZY_MARK'])
      assert.deepEqual([await (await tools.host.openPage(PAGE)).sum(), homeOf(project.dist, 'PLOT_MARK').slice(0, 4)], ['1,PLOT_MARK', 'sub/'])

      write(project.dir, { 'src/pages/i/look.css': '.LOOK_TWO { color: red }', [`src/${PAGE}.js`]: page('one, two', 'EDITED_MARK: 1') })
      await written(watcher, project.dist, 'EDITED_MARK')
      if (isVite) await watcher.until(() => mentions(stylesOf(project.dist, PAGE), 'LOOK_TWO'))
      await tools.deliver(tools.nextEvent())
      assert.equal(tools.restarts, 0, watcher.printed.stdout)
      assert.equal(await tools.page(PAGE).sum(), '1,2,PLOT_MARK')
    })

    test('watch mode follows markup, Sass, scripts and new pages', async t => {
      const project = setUp(bundler, { ...WECHATS_WAYS, [`${PAGE}.scss`]: `@use 'theme'; .a { color: theme.$main }`, 'pages/i/_theme.scss': '$main: teal;' })
      const { dist } = project, watcher = project.watch()
      t.after(watcher.stop)
      const follows = (sources, mark) => {
        write(project.dir, under('src', sources))
        return watcher.until(() => assert.equal(homesOf(dist, mark).length, 1))
      }
      await follows({}, 'LAZY_MARK')
      await follows({ [`${PAGE}.wxml`]: 'MARKUP_MARK' }, 'MARKUP_MARK')
      await follows({ 'pages/i/_theme.scss': '$main: olive;' }, 'olive')
      await follows({ 'lazy.js': `export const mark = 'EDITED_MARK'` }, 'EDITED_MARK')
      await follows({ 'shop/rate.js': `exports.value = 'RATE_MARK'` }, 'RATE_MARK')
      await follows({ ...unit('pages/new', `Page({ mark: 'NEW_MARK' })`), 'app.json': WECHATS_WAYS['app.json'].replace('["', '["pages/new","') }, 'NEW_MARK')
      await watcher.until(() => assert.deepEqual(homesOf(dist, 'LAZY_MARK'), []))
      assert.doesNotMatch(watcher.printed.stderr, /warning/)
    })
  })
}

test('Vite: TypeScript, the CSS and JSON of lazy code, and public files', async t => {
  const project = setUp(BUNDLERS.Vite, {
    'app.ts': `const ask = (): Promise<unknown> => require.async<unknown>('./later'); App({ ask, load: () => import('./lazy.ts') })`,
    'later.ts': `export const later: number = 5`,
    'lazy.ts': `import './lazy.css'; import cities from './cities.json'; export const first: string = cities[0]`,
    'lazy.css': '.lazy { color: red }',
    'cities.json': '["CITY_MARK"]',
  })
  write(project.dir, { 'public/icon.png': 'image' })
  const dist = project.build(), { app } = launch(t, dist)
  assert.deepEqual([(await app.ask()).later, (await app.load()).first, exists(dist, 'icon.png')], [5, 'CITY_MARK', true])
  mentions(stylesOf(dist, PAGE), '.lazy')
  assert.deepEqual(homesOf(dist, 'CITY_MARK').map(root => root.slice(0, 4)), ['sub/'])
})

for (const name of ['Vite', 'Vite 5']) {
  test(`${name}: UnoCSS writes its styles, another plugin its file, and the old output goes`, () => {
    const project = setUp(BUNDLERS[name], { 'app.js': `import 'uno.css'; App({})`, [`${PAGE}.js`]: `/* @unocss-include */ Page({ data: { look: 'loud' } })` })
    write(project.dir, {
      'vite.config.mjs': `import fs from 'node:fs'; import uno from '@unocss/vite'; import vpt from 'vpt/vite'
        const stamp = { name: 'stamp', writeBundle: () => fs.writeFileSync('dist/stamp.png', 'image') }
        export default { plugins: [uno({ rules: [['loud', { color: 'red' }]] }), vpt(), stamp] }`,
    })
    linkPackages(project.dir, ['@unocss'])
    mentions(stylesOf(project.build(), PAGE), '.loud')
    write(project.dist, { 'old.png': 'image' })
    project.build()
    assert.deepEqual([exists(project.dist, 'stamp.png'), exists(project.dist, 'old.png')], [true, false])
  })
}

test("Vite: a component of another subpackage gets the placeholder that a later plugin would have given it", async t => {
  const dist = setUp(BUNDLERS.Vite, {
    ...appJson({ subPackages: [{ root: 'charts', pages: ['all'] }] }), ...unit('charts/all', 'Page({})'), ...component('charts/bar', `Component({ mark: 'BAR_MARK' })`),
    ...unit(PAGE, 'Page({})', { usingComponents: { bar: '/charts/bar' } }),
  }).build()
  assert.deepEqual([JSON.parse(read(dist, `${PAGE}.json`)).componentPlaceholder, homeOf(dist, 'BAR_MARK')], [{ bar: 'view' }, 'charts'])
  await launch(t, dist).openPage(PAGE)
})

test("Vite: in watch mode, another plugin's edit of the output stays", async t => {
  const project = setUp(BUNDLERS.Vite, {})
  write(project.dir, {
    'vite.config.mjs': `import fs from 'node:fs'; import vpt from 'vpt/vite'
      const title = { name: 'title', closeBundle: () => fs.writeFileSync('dist/${PAGE}.json', '{ "navigationBarTitleText": "TITLE_MARK" }') }
      export default { plugins: [vpt(), title] }`,
  })
  const watcher = project.watch()
  t.after(watcher.stop)
  await watcher.until(() => mentions(read(project.dist, `${PAGE}.json`), 'TITLE_MARK'))
  write(project.dir, { 'src/app.js': `App({ mark: 'EDITED_MARK' })` })
  await watcher.until(() => homeOf(project.dist, 'EDITED_MARK'))
  // Long enough for vpt to hear of the files that the build wrote.
  await setTimeout(1000)
  mentions(read(project.dist, `${PAGE}.json`), 'TITLE_MARK')
})

test('Rolldown: an output that was placed in place before is taken over', t => {
  const project = setUp(BUNDLERS.Rolldown, {})
  write(project.dist, { ...appJson(), 'app.js': `App({ load: () => import('./old.js') })`, 'old.js': `export const mark = 'OLD_MARK'`, ...unit(PAGE, 'Page({})') })
  succeeds(['place', project.dist])
  assert.deepEqual(homesOf(project.build(), 'OLD_MARK'), [])
  launch(t, project.dist)
})

test('Vite: an image of the source is shrunk in the output, and stays as it is in the source', async () => {
  const picture = png(photo(1, 64, 64)), project = setUp(BUNDLERS.Vite, { 'logo.png': picture, [`${PAGE}.wxml`]: '<image src="/logo.png"/>' })
  const shrunk = bytesOf(project.build({ mainBudget: 0 }), 'logo.png')
  assert.ok(shrunk.length < picture.length && bytesOf(project.dir, 'src/logo.png').equals(picture))
  await assertSamePicture(picture, shrunk)
})

test('a build keeps a plan, a frozen one fails on a new move, and `vpt diff` compares two builds', () => {
  const routes = ['pages/a/index', 'pages/b/index'], own = bytes => `{ own: '${'x'.repeat(bytes)}' }`
  const app = setUp(BUNDLERS.Vite, { ...appJson({ pages: [PAGE, ...routes] }), ...unit(routes[0], `Page(${own(60_000)})`), ...unit(routes[1], `Page(${own(50_000)})`) })
  write(app.dir, { 'vpt.config.json': '{ "plan": "vpt.plan.json", "mainBudget": 100000 }' })
  const saveJson = name => write(app.dir, { [name]: succeeds(['place', 'dist', '--dry-run', '--json'], { cwd: app.dir }).stdout })
  const movedPages = () => JSON.parse(read(app.dir, 'vpt.plan.json')).moves.pages
  app.build()
  saveJson('old.json')
  assert.equal(movedPages().length, 1)

  write(app.dir, { 'src/app.js': `App(${own(55_000)})` })
  const frozen = app.run({ frozen: true })
  assert.deepEqual([frozen.status, movedPages().length], [1, 1])
  mentions(frozen.output, 'would become a subpackage')
  app.build()
  saveJson('new.json')
  assert.equal(movedPages().length, 2)
  mentions(succeeds(['diff', 'old.json', 'new.json'], { cwd: app.dir }).stdout, /\(\+5[45],\d+\)/)
})
