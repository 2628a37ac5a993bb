import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { run, sample } from '../support/frameworks.mjs'
import { exists, mentions, read, write } from '../support/index.mjs'
import { HOME, assertStockMoves, stockBuild, testPlugin } from '../support/plugin-suite.mjs'
import { MPX } from '../support/samples.mjs'

testPlugin('vpt/mpx', { ...MPX, hasIndependent: true, importsStyles: false })

test('lazy code stays sloppy, and an import() downloads only its own group of chunks', async t => {
  const project = sample('mpx'), large = mark => `export default '${mark.repeat(30_000)}'`
  write(project.dir, {
    'src/work.js': `export const work = async () => (await import('./one.js')).default; wx.other = () => import('./two.js')`,
    'src/one.js': `import sloppy from './sloppy.js'; import text from './1.js'; export default sloppy + text.length + wx.length`,
    'src/two.js': `import sloppy from './sloppy.js'; import text from './2.js'; wx.two = sloppy + text + text`,
    'src/sloppy.js': `leaked = 'sloppy'; module.exports = leaked; wx.length = 0`,
    'src/1.js': large('1'),
    'src/2.js': large('2'),
  })
  const { status, output } = project.run(MPX.build, { budget: 40_000 })
  assert.equal(status, 0, output)
  const app = run(t, `${project.dir}/dist`)
  await app.open(HOME)
  mentions(await app.tap(), 'sloppy30000')
  assert.ok(app.stats.downloads.reduce((sum, download) => sum + download.bytes, 0) < 40_000)
})

test("webpack's `clean` empties the output, and leaves the directory that DevTools may hold open", () => {
  const project = sample('mpx'), dist = path.join(project.dir, 'dist')
  write(project.dir, { 'dist/old.png': 'old', 'build.js': read(project.dir, 'build.js').replace(/output: \{/, '$& clean: true,') })
  const held = process.platform === 'win32' ? undefined : fs.openSync(dist), before = fs.statSync(dist).ino
  const { status, output } = project.run(MPX.build)
  assert.equal(status, 0, output)
  assert.deepEqual([fs.statSync(dist).ino, exists(dist, 'old.png'), exists(dist, 'app.js')], [before, false, true])
  if (held) fs.closeSync(held)
})

test('it does nothing for another target', () => {
  const project = sample('mpx')
  assert.equal(project.run(MPX.build, {}, { MODE: 'ali' }).status, 0)
  assert.deepEqual(['app.js', 'vpt.lock'].map(file => exists(project.dir, `dist/${file}`)), [true, false])
})

test('a version that it does not know stops the build', () => {
  const project = sample('mpx')
  write(project.dir, {
    'node_modules/@mpxjs/webpack-plugin/package.json': '{ "version": "3.0.0" }',
    'node_modules/@mpxjs/webpack-plugin/index.js': `module.exports = require('../../../../node_modules/@mpxjs/webpack-plugin')`,
  })
  const { status, output } = project.run(MPX.build)
  assert.deepEqual([status, exists(project.dir, 'dist')], [1, false])
  mentions(output, 'written for Mpx 2', '@mpxjs/webpack-plugin 3.0.0')
})

test('a stock build is placed, and told of the plugin', t => assertStockMoves(t, stockBuild(MPX), 'vpt/mpx'))
