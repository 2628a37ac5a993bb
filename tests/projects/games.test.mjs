// Mini Games: game.json, a main package of 4 MB, and wx.loadSubpackage.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { play } from '../support/game.mjs'
import { bulk, bulkText, collect, consoleText, hotcode, thrownBy } from '../support/hotcode.mjs'
import { exists, files, holders, mentions, place, plain, projectFile, read, refuses, scratch, succeeds, tree, write } from '../support/index.mjs'

function game(sources, config = {}) {
  const dir = scratch('dist')
  write(dir, { 'game.json': JSON.stringify({ deviceOrientation: 'portrait', ...config }), ...sources })
  return dir
}

function start(t, dir, options) {
  const host = play(dir, options)
  t.after(host.close)
  return host
}

const filler = bytes => `/* ${'x'.repeat(bytes)} */`
const planOf = (dir, ...flags) => JSON.parse(succeeds(['place', dir, '--dry-run', '--json', ...flags]).stdout)
const LOADER = `Object.assign(GameGlobal, { level: n => import('./levels/' + n + '.js') })`
const LEVELS = {
  'game.js': `import { score } from './engine.js'; GameGlobal.score = score; ${LOADER}`,
  'engine.js': `export const score = { points: 0 }; ${filler(3_000_000)}`,
  'levels/1.js': `import { score } from '../engine.js'; score.points += 1; ${filler(4_500_000)}`,
  'levels/2.js': `import { score } from '../engine.js'; import './maze.js'; score.points += 2; ${filler(1_500_000)}`,
  'levels/maze.js': `export {}; ${filler(1_500_000)}`,
}

describe('import()', () => {
  const placed = place(game(LEVELS))

  test('loads what it needs side by side, and a subpackage has no limit', async t => {
    const { state, stats } = start(t, placed)
    assert.deepEqual(stats.downloads, [])
    const [first, again] = await Promise.all([state.level(2), state.level(2)])
    assert.deepEqual([first === again, state.score.points, stats.downloads.length, stats.mostAtOnce], [true, 2, 2, 2])
    await state.level(1)
    assert.deepEqual([state.score.points, stats.downloads.length], [3, 3])
    assert.deepEqual(succeeds(['place', game(LEVELS)]).stderr, '')
  })

  test('rejects if a download fails, and the next tries again', async t => {
    const { state } = start(t, placed, { failDownload: (_, attempt) => attempt === 1 })
    await assert.rejects(state.level(2), /cannot download levels\/.*loadSubpackage:fail/)
    await state.level(2)
    assert.equal(state.score.points, 2)
  })

  test('in place it can be repeated and undone', () => {
    const dir = game(LEVELS), before = tree(dir)
    succeeds(['place', dir])
    succeeds(['place', dir])
    assert.equal(read(dir, 'game.json'), read(placed, 'game.json'))
    succeeds(['restore', dir])
    assert.deepEqual(tree(dir), before)
  })
})

test('progress rises to 1 over all the packages of a load, and starts afresh for the next', async t => {
  const script = `import { onDownloadProgress } from 'vpt:runtime'; GameGlobal.seen = []; GameGlobal.stop = onDownloadProgress(it => GameGlobal.seen.push(it)); ${LOADER}`
  const { state } = start(t, place(game({ ...LEVELS, 'game.js': script, 'engine.js': 'export const score = {}', 'levels/3.js': 'export {}' })), { downloadDelay: 4 })
  const fractions = () => state.seen.splice(0).map(({ fraction, loadedBytes, totalBytes }) => (assert.equal(fraction, loadedBytes / totalBytes), Math.round(100 * fraction)))
  await state.level(2)
  assert.deepEqual(plain(fractions()), [25, 50, 75, 100])
  await state.level(1)
  assert.deepEqual(plain(fractions()), [50, 100])
  state.stop()
  await state.level(3)
  assert.equal(state.seen.length, 0)
})

test('game.js may await at its top level, and its default export is nobody’s business', async t => {
  const host = start(t, place(game({ 'game.js': `import { n } from './boot.js'; GameGlobal.n = n + (await import('./a.js')).a; export default {}`, 'boot.js': 'export const n = await 1', 'a.js': 'export const a = 2' })))
  await host.idle()
  assert.equal(host.state.n, 3)
})

describe('limits', () => {
  test('main holds 4 MB, of the file types that a game uploads', () => {
    const dir = game({ 'game.js': '', 'hero.glb': 'x'.repeat(4_200_000) })
    refuses(dir, ['place', dir], 'hero.glb', '4,194,304')
    const { packages, limit } = planOf(game({ 'game.js': '', 'a.ttf': 'font', 'a.wxml': 'markup', 'a.md': 'notes' }))
    assert.deepEqual([limit, packages[0].files.map(file => file.path)], [4 * 1024 * 1024, ['a.ttf', 'game.js', 'game.json']])
  })

  test('so does an independent subpackage, and the whole game 20 MB or 30', () => {
    const big = { 'game.js': '', 'solo/game.js': '', 'solo/a.bin': 'x'.repeat(21_000_000) }
    mentions(succeeds(['place', game(big, { subpackages: [{ root: 'solo' }] })]).stderr, 'virtual payment')
    const dir = game(big, { subpackages: [{ root: 'solo', independent: true }] })
    refuses(dir, ['place', dir], 'solo', '4,194,304')
  })

  test('a file type that vanishes is named, and so is a subpackage with no entry', () => {
    mentions(succeeds(['place', game({ 'game.js': `load('sky.hdr')`, 'sky.hdr': '' })]).stderr, 'sky.hdr')
    const dir = game({ 'game.js': '', 'stage/a.png': '' }, { subpackages: [{ root: 'stage/' }] })
    refuses(dir, ['place', dir], 'stage/game', 'game.json:1')
  })

  test('what game.json names must be there', () => {
    const plugins = { engine: { provider: 'wx1', version: '1.0.0', path: 'engine' } }
    const dir = game({ 'game.js': '', 'open/rank.js': '', 'engine/plugin.json': '{}' }, { plugins, openDataContext: 'open', loadingImageInfo: { path: 'splash.png' } })
    refuses(dir, ['place', dir], 'engine/signature.json', 'open/index.js', 'splash.png', 'game.json:1')
  })

  test('the cure for a main package full of assets is not a small import()', () => {
    const dir = game({ 'game.js': `import './a.js'`, 'a.js': `export {}; ${filler(5000)}`, 'hero.glb': 'x'.repeat(5_000_000) })
    assert.doesNotMatch(refuses(dir, ['place', dir], /help: .*--drop-unused/), /import\(\)/)
  })

  test('the upload drops no unused file, so what an engine loads by an alias of require ships', t => {
    const dir = game({
      ...projectFile({ es6: true, ignoreUploadUnusedFiles: true }, { compileType: 'game' }),
      'game.js': `GameGlobal.loadLib = require; require('./index.js')`,
      'index.js': `GameGlobal.loadLib('./libs/' + 'core'.toString())`,
      'libs/core.js': `export const name = GameGlobal.name = 'core'`,
      'data.json': '[1]',
    })
    assert.equal(start(t, place(dir)).state.name, 'core')
    assert.ok(planOf(dir).packages[0].files.some(file => file.path === 'data.json'))
  })
})

test("an engine's plugin that may require the game's scripts finds them, and levels still leave", async t => {
  const dir = place(game({
    ...projectFile({ es6: true }, { compileType: 'game' }),
    'game.js': `import { state } from './state.js'; GameGlobal.own = state; requirePlugin('Engine', { enableRequireHostModule: !0 }); ${LOADER}`,
    'state.js': 'export const state = {}',
    'assets/player.js': `import { state } from '../state.js'; export default { state }`,
    'assets/glue.js': `module.exports = 'glue'`,
    'levels/1.js': `export const mark = 'LEVEL_MARK'`,
  }))
  const host = start(t, dir, { globals: { requirePlugin() {} } })
  const [player, state, glue] = ['assets/player.js', 'state.js', 'assets/glue.js'].map(file => host.require(file))
  assert.deepEqual([player.default.state === host.state.own, state.state === host.state.own, glue], [true, true, 'glue'])
  assert.equal((await host.state.level(1)).mark, 'LEVEL_MARK')
  assert.match(holders(dir, 'LEVEL_MARK').join(), /^sub\//)
  mentions(succeeds(['why', 'player.js', dir]).stdout, 'game.js:1:87 (`enableRequireHostModule`) lets a plugin `require` it')
})

describe('assets', () => {
  const ASSETS = {
    'game.js': `GameGlobal.logo = 'images/logo.png'; GameGlobal.both = 'images/both.png'; ${LOADER}; export {}`,
    'levels/1.js': `export const paths = ['images/sky.png', '/images/rock.png', './models/英雄 1.gltf', 'spine/boss.json', 'images/both.png', ...[1, 2].map(n => \`tiles/\${n}.png\`)]`,
    'levels/2.js': `export const paths = ['images/rock.png'], cdn = GameGlobal.base + 'images/far.png', bare = 'bare.png'`,
    'models/英雄 1.gltf': '{"buffers":[{"uri":"mesh%20a.bin"}],"images":[{"uri":"../textures/skin.png"}]}',
    'spine/boss.json': '{}',
    'spine/boss.atlas': 'page1.png\nsize: 1,1',
    ...Object.fromEntries(['logo', 'both', 'sky', 'rock', 'far', 'bare', 'unnamed'].map(name => [`images/${name}.png`, name])),
    ...Object.fromEntries(['models/mesh a.bin', 'textures/skin.png', 'spine/page1.png', 'tiles/1.png', 'tiles/2.png'].map(name => [name, name])),
  }
  const dir = game({ ...ASSETS, 'vpt.config.json': '{ "moveAssets": true }' }), placed = place(dir, '--budget', '300')

  test('what only levels name leaves main, and what vpt cannot follow stays', () => {
    const inMain = files(placed).filter(file => !/^(sub|vpt)|\.js$/.test(file))
    assert.deepEqual(inMain, ['game.json', ...['bare', 'both', 'far', 'logo', 'unnamed'].map(name => `images/${name}.png`)])
  })

  test('with no consent, a path that the game keeps is not rewritten', async t => {
    const { state, readFile, packageOf } = start(t, place(game(ASSETS), '--budget', '300')), [sky] = (await state.level(1)).paths
    assert.deepEqual([sky, packageOf(sky), readFile(sky)], ['images/sky.png', '', 'sky'])
  })

  test('they are there when the import() settles, with the files that they name', async t => {
    const { state, readFile } = start(t, placed), { paths } = await state.level(1)
    assert.deepEqual(plain(paths.map(readFile)), ['sky', 'rock', ASSETS['models/英雄 1.gltf'], '{}', 'both', 'tiles/1.png', 'tiles/2.png'])
    assert.deepEqual(plain(paths.map(file => file.startsWith('/'))), [false, true, false, false, false, false, false])
    const beside = [paths[2].replace(/英雄.*/, 'mesh a.bin'), paths[2].replace(/models.*/, 'textures/skin.png'), paths[3].replace('boss.json', 'page1.png')]
    assert.deepEqual(beside.map(readFile), ['models/mesh a.bin', 'textures/skin.png', 'spine/page1.png'])

    const second = start(t, placed)
    assert.equal(second.readFile((await second.state.level(2)).paths[0]), 'rock')
  })

  test('why and the plan know them', () => {
    mentions(succeeds(['why', 'images/sky.png', dir]).stdout, 'sub/', 'levels/1.js')
    assert.ok(planOf(dir).imports.find(each => each.target === 'levels/1.js').modules.includes('textures/skin.png'))
  })
})

describe("the user's own", () => {
  const load = `name => new Promise((success, fail) => wx.loadSubpackage({ name, success, fail }))`
  const OWN = {
    'game.js': `import { log } from './log.js'; Object.assign(GameGlobal, { log, load: ${load}, late: () => require('./stage/api.js'), lone: () => require('./lone.js'), level: () => import('./level.js'), art: 'stage/art.png' })`,
    'log.js': 'export const log = []',
    'shared.js': 'export const shared = {}',
    'level.js': `export { shared } from './shared.js'`,
    'stage/game.js': `import { log } from '../log.js'; import { shared } from '../shared.js'; log.push('stage'); GameGlobal.shared = shared`,
    'stage/api.js': `exports.name = 'api'`,
    'stage/art.png': 'art',
    'lone.js': `import { log } from './log.js'; log.push('lone'); export const mark = 'LONE_MARK'`,
    'solo/game.js': `import { log } from '../log.js'; GameGlobal.solo = () => import('./more.js').then(({ more }) => more + log.length)`,
    'solo/more.js': 'export const more = 5',
    'workers/index.js': `import { log } from '../log.js'; GameGlobal.count = log.length`,
    'open/index.js': `import { title } from './rank.js'; Object.assign(GameGlobal, { title, icon: 'icon.png' })`,
    'open/rank.js': `export const title = 'rank'`,
    'icon.png': 'icon',
  }
  const subpackages = [{ name: 'stage', root: '/stage/' }, { name: 'lone', root: 'lone.js' }, { name: 'solo', root: 'solo', independent: true }]
  const dir = game(OWN, { subpackages, workers: 'workers', openDataContext: 'open' }), placed = place(dir)

  test('subpackages run when the user loads them, and not for an import()', async t => {
    const { state, readFile, stats } = start(t, placed), { shared } = await state.level()
    assert.deepEqual([state.log.length, stats.downloads.includes('stage')], [0, false])
    await state.load('stage')
    await state.load('lone')
    assert.deepEqual([plain(state.log), state.shared === shared, state.late().name, readFile(state.art)], [['stage', 'lone'], true, 'api', 'art'])
    assert.deepEqual([state.lone().mark, holders(placed, 'LONE_MARK')], ['LONE_MARK', ['lone.js']])
    assert.equal(succeeds(['place', dir, '--dry-run']).stderr, '')
  })

  test('an asset that only one of them names goes there only if main needs the room', async t => {
    const only = game({ 'game.js': `GameGlobal.load = ${load}`, 'stage/game.js': `GameGlobal.art = 'art.png'`, 'art.png': 'art'.repeat(999) }, { subpackages: [{ root: 'stage' }] })
    for (const [flags, home] of [[['--move-assets'], ''], [['--main-budget', '0'], ''], [['--move-assets', '--main-budget', '0'], 'stage']]) {
      const { state, packageOf, readFile } = start(t, place(only, ...flags))
      await state.load('stage')
      assert.deepEqual([packageOf(state.art), readFile(state.art).length], [home, 2997])
    }
  })

  test('an independent subpackage, a worker and the open data context each run alone', async t => {
    assert.equal(await start(t, placed, { startsWith: 'solo' }).state.solo(), 5)
    const { runApart } = start(t, placed)
    assert.deepEqual([runApart('workers/index.js', 'workers'), runApart('open/index.js', 'open')], [{ count: 0 }, { title: 'rank', icon: 'icon.png' }])
    assert.ok(exists(placed, 'icon.png'))
  })

  test('the signed files of a local plugin do not change', t => {
    const engine = { 'engine/core.js': '// signed\nexports.v  =  1', 'engine/unused.js': '// signed', 'engine/plugin.json': '{ "main": "core.js" }', 'engine/signature.json': '{}' }
    const plugins = { engine: { provider: 'wx1', version: '1.0.0', path: 'engine' } }
    const out = place(game({ ...projectFile({ es6: true, minified: true }), ...engine, 'game.js': `GameGlobal.v = require('./engine/core.js').v` }, { plugins }))
    assert.deepEqual([tree(out, Object.keys(engine)), start(t, out).state.v], [engine, 1])
  })
})

describe('hotcode', () => {
  const dir = game({
    'game.js': `import { ready } from 'vpt:runtime'; import * as engine from './engine.js'; Object.assign(GameGlobal, { ready, engine }); ${LOADER}`,
    'engine.js': `export function easy() { return ${bulk('EASY')} } export function hard() { return ${bulk('HARD')} }`,
    'levels/1.js': `import { hard } from '../engine.js'; export const boss = hard()`,
  })
  const training = play(place(hotcode('slot', dir)))
  training.state.engine.easy()
  training.hide()
  training.close()
  const profile = collect(consoleText(training))

  test('split moves cold code to a subpackage, and an untrained level waits for it', async t => {
    const placed = place(hotcode('split', dir, '--profile', profile)), { state, packageOf } = start(t, placed)
    assert.match(packageOf(holders(placed, 'HARD')[0]), /^sub\//)
    assert.deepEqual([state.engine.easy(), thrownBy(state.engine.hard).name], [bulkText('EASY'), 'HotcodeError'])
    assert.equal((await state.level(1)).boss, bulkText('HARD'))
  })

  test('remove deletes it', t => {
    const placed = place(hotcode('remove', dir, '--profile', profile))
    assert.deepEqual([holders(placed, 'HARD'), start(t, placed).state.engine.easy()], [[], bulkText('EASY')])
  })
})
