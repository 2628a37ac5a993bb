// Where project.config.json has the tools transpile, they must not touch what vpt has measured.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { LIMIT, lazyApp, mentions, padding, place, placeInPlace, project, read, refuses, scripts, succeeds, write } from './support/index.mjs'

const NAME = 'project.config.json'
const covers = (pattern, file) => pattern === file || (pattern.endsWith('/*') && file.startsWith(pattern.slice(0, -1)))

for (const setting of ['es6', 'enhance', 'swc']) {
  test(`with ${setting} on, every script is exempt and the other settings stay`, () => {
    const config = { appid: 'wx0', setting: { [setting]: true, babelSetting: { ignore: ['own.js'], outputPath: '' } } }
    const out = place(project({ ...lazyApp(), [NAME]: JSON.stringify(config) })), after = JSON.parse(read(out, NAME)), { ignore, outputPath } = after.setting.babelSetting
    assert.deepEqual(scripts(out).filter(file => !ignore.some(pattern => covers(pattern, file))), [])
    assert.deepEqual([after.appid, after.setting[setting], ignore[0], outputPath], ['wx0', true, 'own.js', ''])
  })
}

test('placing again adds nothing to the list', () => {
  const dir = placeInPlace(project({ ...lazyApp(), [NAME]: '{ "setting": { "es6": true } }' })), first = read(dir, NAME)
  assert.equal(read(placeInPlace(dir), NAME), first)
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
const NEARLY_FULL = lazyApp(padding(LIMIT * 0.8))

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
