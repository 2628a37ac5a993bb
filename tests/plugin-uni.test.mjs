import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { sample, stylesOf } from './support/frameworks.mjs'
import { exists, homeOf, homesOf, mentions, read, refuses, scratch, write } from './support/index.mjs'
import { assertStockMoves, stockBuild, testPlugin } from './support/plugin-suite.mjs'

const CLI = '../node_modules/@dcloudio/vite-plugin-uni/bin/uni.js'
const UNI = {
  name: 'uni',
  build: [CLI, 'build', '-p', 'mp-weixin', '--sourcemap'],
  out: 'dist/build/mp-weixin',
  watch: [CLI, '-p', 'mp-weixin'],
  watchOut: 'dist/dev/mp-weixin',
}

testPlugin('vpt/uni', {
  ...UNI,
  more(placed) {
    test('static files and native components are placed with the rest', () => {
      assert.equal(homeOf(placed(), 'NATIVE_MARK'), 'shop')
      // uni-app hands its path to the template through a script, from where it could go anywhere.
      assert.deepEqual(homesOf(placed(), 'LOGO_MARK'), [''])
    })

    test('a page gets the styles of a shared module, whether or not it has its own', () => {
      for (const route of ['shop/one/index', 'shop/two/index']) mentions(stylesOf(placed(), route), '.shop-stock')
    })
  },
})

test('a static file that changes in watch mode is placed with no rebuild', async t => {
  const project = sample('uni'), placed = path.join(project.dir, UNI.watchOut), watcher = project.watch(UNI.watch)
  t.after(watcher.stop)
  await watcher.until(() => assert.deepEqual(homesOf(placed, 'NATIVE_MARK'), ['shop']))
  write(project.dir, { 'src/wxcomponents/tag/index.wxml': 'EDITED_MARK' })
  await watcher.until(() => assert.deepEqual(homesOf(placed, 'EDITED_MARK'), ['shop']))
})

test('a component that is imported for another platform alone is left out under its own name', () => {
  const project = sample('uni'), unused = `${'组件'.repeat(30)}/Video`
  write(project.dir, {
    [`src/${unused}.vue`]: '<template><view>VIDEO_MARK</view></template>',
    'src/components/Note.vue': `<template><view>note</view></template><script setup>import Video from '../${unused}.vue'</script>`,
  })
  const { status, output } = project.run(UNI.build)
  assert.equal(status, 0, output)
  mentions(output, `${unused}.js`)
  assert.deepEqual(homesOf(path.join(project.dir, UNI.out), 'VIDEO_MARK'), [])
})

test('the styles of UnoCSS ship', () => {
  const project = sample('uni')
  write(project.dir, {
    'src/main.js': `import 'uno.css'\n${read(project.dir, 'src/main.js')}`,
    'vite.config.js': `import uni from '@dcloudio/vite-plugin-uni'; import vpt from 'vpt/uni'
      const uno = import('@unocss/vite').then(found => found.default({ rules: [['loud', { color: 'red' }]], safelist: ['loud'] }))
      export default async () => ({ plugins: [uni(), vpt(), await uno] })`,
  })
  const { status, output } = project.run(UNI.build)
  assert.equal(status, 0, output)
  mentions(read(project.dir, `${UNI.out}/app.wxss`), '.loud')
})

test('it does nothing for another target', () => {
  const project = sample('uni')
  assert.equal(project.run([CLI, 'build', '-p', 'h5']).status, 0)
  assert.deepEqual(['index.html', 'vpt.lock'].map(file => exists(project.dir, `dist/build/h5/${file}`)), [true, false])
})

test('an independent subpackage, which uni-app cannot start, is refused', () => {
  const project = sample('uni')
  write(project.dir, { 'src/pages.json': read(project.dir, 'src/pages.json').replace('"root"', '"independent": true, "root"') })
  const { status, output } = project.run(UNI.build)
  assert.equal(status, 1)
  mentions(output, 'shop is independent')
})

test('a stock build is refused for an import() that became a string', () => {
  const stock = stockBuild(UNI)
  refuses(stock, ['place', stock, '--out', scratch()], 'work.js:1', '`./lazy/bill.js` into a string', 'vpt/uni')
})

test('a stock build with no import() is placed, and told of the plugin', t => {
  return assertStockMoves(t, stockBuild(UNI, { 'src/work.js': 'export const work = () => 0' }), 'vpt/uni')
})
