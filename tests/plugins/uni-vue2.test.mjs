import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { sample } from '../support/frameworks.mjs'
import { exists, holders, homeOf, mentions, read, scripts, succeeds, write } from '../support/index.mjs'
import { componentOf } from '../support/markup.mjs'
import { assertSame, builtBy } from '../support/parts/compare.mjs'
import { ABOUT, assertStockMoves, stockBuild, testPlugin } from '../support/plugin-suite.mjs'
import { UNI_VUE2 } from '../support/samples.mjs'

testPlugin('vpt/uni with Vue 2', {
  ...UNI_VUE2,
  more(placed) {
    test('native components are placed with the rest', () => assert.equal(homeOf(placed(), 'NATIVE_MARK'), 'shop'))

    test("a component keeps its own script, with uni-app's registration", () => {
      const note = componentOf(placed(), ABOUT, 'my-note')
      for (const route of [note, componentOf(placed(), note, 'my-mark')]) mentions(read(placed(), `${route}.js`), 'createComponent')
    })
  },
})

test('it does nothing for another target', () => {
  const project = sample(UNI_VUE2.name)
  write(project.dir, { 'public/index.html': '<div id="app"></div>', 'babel.config.js': `module.exports = { presets: ['@vue/app'] }` })
  // To minify a build for the web would take over a minute.
  const { status, output } = project.run(UNI_VUE2.build, {}, { ...UNI_VUE2.watchEnv, UNI_PLATFORM: 'h5' })
  assert.equal(status, 0, output)
  assert.deepEqual(['index.html', 'vpt.lock'].map(file => exists(project.dir, `dist/dev/h5/${file}`)), [true, false])
})

test("with uni-app's own independent subpackages, import() stays as it was, with a warning", () => {
  const project = sample(UNI_VUE2.name)
  write(project.dir, { 'src/manifest.json': read(project.dir, 'src/manifest.json').replace('"usingComponents"', '"independent": true, "usingComponents"') })
  const { status, output } = project.run(UNI_VUE2.build, {}, UNI_VUE2.env)
  assert.equal(status, 0, output)
  mentions(output, 'leaves each import()')
  const placed = path.join(project.dir, UNI_VUE2.out)
  assert.deepEqual([holders(placed, 'BILL_MARK'), exists(placed, 'vpt.lock')], [['common/vendor.js'], true])
})

test('a stock build is placed, and no advice names a script that uni-app has made, or a config of Vite', async t => {
  const stock = stockBuild(UNI_VUE2), { stdout } = succeeds(['place', stock, '--dry-run', '--json']), plan = JSON.parse(stdout)
  await assertStockMoves(t, stock, 'vue.config.js')
  const advice = [...plan.changes, ...plan.packages[0].files.flatMap(file => file.change ?? [])].map(({ text }) => text).join('\n')
  assert.deepEqual(scripts(stock).filter(file => !file.startsWith('wxcomponents') && advice.includes(file)), [])
  assert.doesNotMatch(stdout + succeeds(['why', 'common/vendor.js', stock]).output, /vite\.config/)
})

test('seeded apps that webpack 4 has built do the same with their chunks divided', async () => {
  await assertSame(builtBy(path.join(sample(UNI_VUE2.name).dir, '../node_modules/webpack')))
})
