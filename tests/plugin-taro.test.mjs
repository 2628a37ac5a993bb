import assert from 'node:assert/strict'
import { test } from 'node:test'
import { run, sample, stylesOf } from './support/frameworks.mjs'
import { exists, homeOf, mentions, read, write } from './support/index.mjs'
import { HOME, assertImagesFollow, assertStockMoves, stockBuild, testPlugin } from './support/plugin-suite.mjs'

const taro = type => ['../node_modules/@tarojs/cli/bin/taro', 'build', '--type', type, '--no-check']

for (const compiler of ['webpack5', 'vite']) {
  const settings = { name: 'taro', env: { COMPILER: compiler }, build: taro('weapp'), watch: [...taro('weapp'), '--watch'], out: 'dist' }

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
  mentions(output, 'written for Taro 3.6 and 4', '@tarojs/taro 3.5.12')
})
