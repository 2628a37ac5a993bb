import assert from 'node:assert/strict'
import { test } from 'node:test'
import { developSample, run, sample, stylesOf } from '../support/frameworks.mjs'
import { exists, homeOf, mentions, read, write } from '../support/index.mjs'
import { HOME, assertImagesFollow, assertStockMoves, stockBuild, testPlugin } from '../support/plugin-suite.mjs'
import { taro, taroWith } from '../support/samples.mjs'

for (const compiler of ['webpack5', 'vite']) {
  const settings = taroWith(compiler)

  testPlugin(`vpt/taro with ${compiler}`, {
    ...settings,
    hasIndependent: true,
    more(placed) {
      test('React.lazy renders a component from a subpackage, and its tag has a template', async t => {
        const app = run(t, placed())
        await app.open(HOME)
        mentions(await app.tap(), 'PANEL_MARK')
        assert.match(homeOf(placed(), 'PANEL_MARK'), /^sub\//)
        mentions(read(placed(), 'base.wxml'), '<slider')
      })

      test('the styles of a shared module reach its pages, once', () => {
        for (const route of ['shop/one/index', 'shop/two/index']) assert.equal(stylesOf(placed(), route).split('.shop-stock').length, 2)
      })
    },
  })

  test(`with ${compiler}, a component that is saved keeps its state, and the page is not mounted again`, async t => {
    const dev = await developSample(t, settings, {
      'src/Counter.jsx': `import { View } from '@tarojs/components'; import { useState } from 'react'
        export const Counter = () => { const [n, set] = useState(0); wx.tap = () => set(n + 1); return <View>{'ONE ' + n}</View> }`,
      'src/pages/home/index.jsx': `import { useLoad, useUnload } from '@tarojs/taro'; import { Counter } from '../../Counter.jsx'
        export default function Home() { useLoad(() => (wx.hooks ??= []).push('load')); useUnload(() => wx.hooks.push('unload')); return <Counter/> }`,
    })
    await dev.run.open(HOME)
    mentions(await dev.run.tap(), 'ONE 1')
    for (const [from, to, count] of [['ONE', 'SECOND_MARK', 1], ['SECOND_MARK', 'THIRD_MARK', 2]]) {
      await dev.edit('src/Counter.jsx', from, to)
      mentions(await dev.run.shown(HOME), `${to} ${count}`)
      mentions(await dev.run.tap(), `${to} ${count + 1}`)
    }
    assert.deepEqual([...dev.run.wx.hooks], ['load'])

    // React could not tell that this takes the place of the other, so the page is mounted again.
    await dev.edit('src/pages/home/index.jsx', 'function Home', 'function RenamedHome', 'RenamedHome')
    mentions(await dev.run.shown(HOME), 'THIRD_MARK 0')
    assert.deepEqual([...dev.run.wx.hooks], ['load', 'unload', 'load'])
  })

  test(`a stock build with ${compiler} is placed, and told of the plugin`, t => {
    const config = `export default { pages: ['${HOME}', 'pages/about/index'] }`
    return assertStockMoves(t, stockBuild(settings, { 'src/app.config.js': config }), 'vpt/taro')
  })
}

test('with consent, an imported image follows the pages that only show it', t => {
  const page = (images, body) => `import { Image, View } from '@tarojs/components'
    ${images.map(image => `import ${image} from '../../static/${image}.png'`).join('\n')}\nexport default ({ other }) => <View>${body}</View>`
  return assertImagesFollow(t, { name: 'taro', env: { COMPILER: 'webpack5' }, build: taro('weapp'), out: 'dist' }, {
    'src/shop/one/index.jsx': page(['own', 'both', 'told'], '<Image src={other ? both : own}/><Image src={both}/><Image src={told}/>'),
    'src/shop/two/index.jsx': page(['told'], '<View data-src={told}/>'),
    'src/pages/about/index.jsx': page(['both'], '<Image src={both}/>'),
  })
})

test('it does nothing for another target', () => {
  const project = sample('taro'), { status, output } = project.run(taro('alipay'), {}, { COMPILER: 'webpack5' })
  assert.equal(status, 0, output)
  assert.deepEqual(['app.js', 'vpt.lock'].map(file => exists(project.dir, `dist/${file}`)), [true, false])
})

test('a version that it does not know stops the build', () => {
  const project = sample('taro')
  write(project.dir, { 'node_modules/@tarojs/taro/package.json': '{ "version": "3.5.12" }' })
  const { status, output } = project.run(taro('weapp'), {}, { COMPILER: 'webpack5' })
  assert.deepEqual([status, exists(project.dir, 'dist/app.json')], [1, false])
  mentions(output, 'written for Taro 3.6 / 4', '@tarojs/taro 3.5.12')
})
