import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { developSample, run, sample, stylesOf } from '../support/frameworks.mjs'
import { ROOT, exists, homeOf, homesOf, mentions, read, refuses, scratch, succeeds, write } from '../support/index.mjs'
import { HOME, assertImagesFollow, assertStockMoves, stockBuild, testPlugin } from '../support/plugin-suite.mjs'
import { UNI, UNI_CLI } from '../support/samples.mjs'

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

test('with consent, an image of common/assets.js follows the pages that only show it', t => {
  const page = (template, script = '') => `<template><view>${template}</view></template>${script && `<script setup>${script}</script>`}`
  return assertImagesFollow(t, UNI, {
    'src/shop/one/index.vue': page('<image v-for="n in one" :key="n" src="/static/own.png"/><image v-if="one" src="/static/both.png"/><image src="/static/told.png"/>', 'const one = [1]'),
    'src/shop/two/index.vue': page('<view :data-src="told"/>', `import told from '../../static/told.png'`),
    'src/pages/about/index.vue': page('<image src="/static/both.png"/>'),
  })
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
  assert.equal(project.run([UNI_CLI, 'build', '-p', 'h5']).status, 0)
  assert.deepEqual(['index.html', 'vpt.lock'].map(file => exists(project.dir, `dist/build/h5/${file}`)), [true, false])
})

test('an independent subpackage, which uni-app cannot start, is refused', () => {
  const project = sample('uni')
  write(project.dir, { 'src/pages.json': read(project.dir, 'src/pages.json').replace('"root"', '"independent": true, "root"') })
  const { status, output } = project.run(UNI.build)
  assert.equal(status, 1)
  mentions(output, 'shop is independent')
})

test('defineAsyncComponent, which would show nothing, is refused by name', () => {
  const project = sample('uni')
  write(project.dir, { 'src/components/Note.vue': `<template><Late /></template><script setup>import { defineAsyncComponent } from 'vue'; const Late = defineAsyncComponent(() => import('./Mark.vue'))</script>` })
  const { status, output } = project.run(UNI.build)
  assert.equal(status, 1)
  mentions(output, 'src/components/Note.vue calls defineAsyncComponent')
})

test('a stock build is refused for an import() that became a string', () => {
  const stock = stockBuild(UNI)
  refuses(stock, ['place', stock, '--out', scratch()], 'work.js:1', '`./lazy/bill.js` into a string', 'vpt/uni')
})

test('a stock build may have an eager glob, shared components, and a component of another subpackage', async t => {
  const page = (template, script) => `<template><view>${template}</view></template><script setup>${script}</script>`
  const pages = JSON.parse(read(ROOT, 'fixtures/frameworks/uni/src/pages.json'))
  const stock = stockBuild(UNI, {
    'src/work.js': `export const work = () => Object.keys(import.meta.glob('./lazy/words/*.js', { eager: true })).join()`,
    'src/pages.json': JSON.stringify({ ...pages, subPackages: ['a', 'b'].map(root => ({ root, pages: [{ path: 'p' }] })) }),
    'src/kit/Big.vue': page('{{ text }}', `import { ref } from 'vue'; const text = ref('BIG_MARK${'x'.repeat(80_000)}')`),
    'src/kit/Unused.vue': page('<Big />', `import Big from './Big.vue'`),
    'src/a/Own.vue': page('own', '1'),
    'src/a/p.vue': page('<Big /><Own />', `import Big from '../kit/Big.vue'; import Own from './Own.vue'; import Unused from '../kit/Unused.vue'`),
    'src/b/p.vue': page('<Big /><Own />', `import Big from '../kit/Big.vue'; import Own from '../a/Own.vue'`),
  })
  const placed = scratch(), { stderr } = succeeds(['place', stock, '--out', placed, '--main-budget', '0'])
  mentions(stderr, 'b/p.json uses a component of the subpackage a')
  assert.deepEqual([JSON.parse(read(placed, 'b/p.json')).componentPlaceholder, homesOf(placed, 'BIG_MARK')], [{ own: 'view' }, ['a', 'b']])
  const app = run(t, placed)
  for (const route of ['b/p', 'a/p', HOME]) await app.open(route)
  mentions(await app.tap(), 'words/zh.js')
})

test("`why` reads the plugin's output where one page's name begins with another's", () => {
  const project = sample('uni'), routes = [HOME, 'pages/bill', 'pages/bill-list']
  write(project.dir, {
    'src/pages.json': JSON.stringify({ pages: routes.map(route => ({ path: route })) }),
    ...Object.fromEntries(routes.slice(1).map(route => [`src/${route}.vue`, `<template><view>${route}</view></template>`])),
  })
  assert.equal(project.run(UNI.build).status, 0)
  mentions(succeeds(['why', 'pages/bill', path.join(project.dir, UNI.out)]).stdout, 'pages/bill.js')
})

test('a stock build with no import() is placed, and told of the plugin', t => {
  return assertStockMoves(t, stockBuild(UNI, { 'src/work.js': 'export const work = () => 0' }), 'vpt/uni')
})

test("a saved .vue file reloads only its page, even if it is the first to use some of Vue's functions", async t => {
  const dev = await developSample(t, UNI), page = 'shop/one/index'
  await dev.run.open(page)
  const code = `<template><view v-for="item in items" :key="item" :style="{ order: item }" @tap="count++">{{ item }}</view></template>
    <script setup>import { computed, shallowRef } from 'vue'; const count = shallowRef(0), items = computed(() => ['EDITED_MARK' + count.value])</script>`
  assert.deepEqual(await dev.edit(`src/${page}.vue`, /[^]*/, code, 'EDITED_MARK'), [`${page}.js`])
  mentions(await dev.run.shown(page), 'EDITED_MARK0')
})
