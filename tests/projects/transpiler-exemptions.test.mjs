// Where project.config.json has the tools transpile, they must not touch what vpt has finished, and must get what it has left to them.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { LIMIT, appJson, launch, lazyApp, mentions, padding, place, placeInPlace, project, projectFile, read, refuses, scripts, succeeds, unit, write } from '../support/index.mjs'

const NAME = 'project.config.json'
const covers = (pattern, file) => pattern === file || (pattern.endsWith('/*') && file.startsWith(pattern.slice(0, -1)))

for (const setting of ['es6', 'enhance', 'swc']) {
  test(`with ${setting} on, --target makes every script exempt, and the other settings stay`, () => {
    const config = { appid: 'wx0', setting: { [setting]: true, babelSetting: { ignore: ['own.js'], outputPath: '' } } }
    const out = place(project({ ...lazyApp(), [NAME]: JSON.stringify(config) }), '--target', 'es2018'), after = JSON.parse(read(out, NAME)), { ignore, outputPath } = after.setting.babelSetting
    assert.deepEqual(scripts(out).filter(file => !ignore.some(pattern => covers(pattern, file))), [])
    assert.deepEqual([after.appid, after.setting[setting], ignore[0], outputPath], ['wx0', true, 'own.js', ''])
  })
}

test('placing again adds nothing to the list', () => {
  const dir = placeInPlace(project({ ...lazyApp(), [NAME]: '{ "setting": { "es6": true } }' }), '--in-place'), first = read(dir, NAME)
  assert.equal(read(placeInPlace(dir, '--in-place'), NAME), first)
})

test('with them off, the file keeps its bytes', () => {
  const text = '{ "setting":   { "es6": false } }'
  assert.equal(read(place(project({ ...lazyApp(), [NAME]: text })), NAME), text)
})

function governed(input, setting) {
  const dir = project(input)
  write(path.dirname(dir), { [NAME]: JSON.stringify({ miniprogramRoot: 'dist/', setting }) })
  return dir
}
const AS_CHUNKS = { '.vite/manifest.json': JSON.stringify({ a: { file: 'app.js', name: 'app', isEntry: true }, l: { file: 'common/lazy.js' } }) }
const NEARLY_FULL = { ...lazyApp(padding(LIMIT * 0.8)), ...AS_CHUNKS }

test('a file outside the directory is not edited, but named', () => {
  const dir = governed(lazyApp(), { es6: true }), before = read(dir, `../${NAME}`)
  mentions(succeeds(['place', dir]).stderr, NAME)
  assert.equal(read(dir, `../${NAME}`), before)
})

test('under a file outside, a package with no room to be transpiled is refused', () => {
  const dir = governed(NEARLY_FULL, { enhance: true })
  refuses(dir, ['place', dir], NAME)
})

test('a file outside that does not transpile is not mentioned', () => {
  assert.ok(!succeeds(['place', governed(NEARLY_FULL, { es6: false })]).output.includes(NAME))
})

const settingOf = out => JSON.parse(read(out, NAME)).setting

test('only the scripts that are newer than ES5 are left to the tools', () => {
  const out = place(project({
    ...projectFile({ es6: true }), 'app.js': `import './lib/old'; import './lib/new'; App({})`, 'lib/old.js': 'export var a = function () {}', 'lib/new.js': 'export let b',
  }))
  assert.deepEqual(settingOf(out).babelSetting.ignore, ['app.js', 'lib/old.js', 'pages/*'])
})

const MOVING = {
  ...appJson({ subPackages: [{ root: 'lib', pages: ['p'] }] }), 'app.js': 'App({})', 'tag.js': 'exports.v = Object.prototype.toString.call(async () => {})',
  ...unit('lib/p', `Page({ v: require('../tag.js').v })`),
}
const IGNORING = { es6: true, babelSetting: { ignore: ['lib/*'] } }

test("a script that moves under a pattern of the user's is still transpiled", async t => {
  const out = place(project({ ...MOVING, ...projectFile(IGNORING) }))
  assert.equal((await launch(t, out).openPage('lib/p')).v, '[object Function]')
  assert.ok(settingOf(out).babelSetting.ignore.includes('lib/p.js'))
})

test('under a file outside, that move is refused', () => {
  const dir = governed(MOVING, IGNORING)
  refuses(dir, ['place', dir, '--in-place'], 'tag.js', 'babelSetting.ignore', 'keepInMain')
})

test('--minify and --no-minify reach the scripts that are left to the tools', () => {
  const minified = (setting, ...flags) => settingOf(place(project({ ...projectFile({ es6: true, ...setting }), 'app.js': 'App({ a() {} })' }), ...flags)).minified
  assert.deepEqual([minified({}, '--minify'), minified({ minified: true }, '--no-minify'), minified({})], [true, false, undefined])
})

test('a script that the project exempts keeps its names when the rest is minified', t => {
  const out = place(project({
    ...projectFile({ es6: true, minified: true, babelSetting: { ignore: ['lib/*'] } }),
    'app.js': `App({ v: require('./lib/model.js').name })`, 'lib/model.js': 'class UserModel {}\nmodule.exports = UserModel',
  }))
  assert.equal(launch(t, out).app.v, 'UserModel')
})
