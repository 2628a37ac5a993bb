// Apps of awkward shapes, each of any size.
import { PAGE, appJson, component, project, projectFile, unit } from '../../tests/support/index.mjs'

const range = count => Array.from({ length: count }, (_, i) => i)

/** One barrel with an `export *` from every module, and a chunk that imports all their names. */
export const starFan = count => project({
  'app.js': `App({ load: () => import('./user.js') })`,
  'user.js': `import { ${range(count).map(i => `v${i}`)} } from './barrel.js'; export const all = [${range(count).map(i => `v${i}`)}]; export * as barrel from './barrel.js'`,
  'barrel.js': range(count).map(i => `export * from './m/${i}.js'\n`).join(''),
  ...Object.fromEntries(range(count).map(i => [`m/${i}.js`, `export const v${i} = ${i}`])),
})

/** Each chunk imports the next, and the app has an `import()` of each. */
export const importChain = count => project({
  'app.js': `App({ load: [${range(count).map(i => `() => import('./c/${i}.js')`)}] })`,
  ...Object.fromEntries(range(count).map(i => [`c/${i}.js`, `${i + 1 < count ? `import './${i + 1}.js'` : ''}\nexport const text = '${'x'.repeat(800)}'`])),
})

/** One page that declares and shows every component. */
export const manyComponents = count => project(Object.assign(
  { 'app.js': 'App({})', ...unit(PAGE, 'Page({})', { usingComponents: Object.fromEntries(range(count).map(i => [`c${i}`, `/c/${i}/index`])) }) },
  { [`${PAGE}.wxml`]: range(count).map(i => `<c${i}/>`).join('\n') },
  ...range(count).map(i => component(`c/${i}/index`, 'Component({})')),
))

const pageScript = (i, next) => `import { format } from '../../../utils/u${i % 40}.js'
Page({
  data: { title: 'Page ${i}', items: [] },
  async onLoad({ id = ${i} }) {
    const { data } = await new Promise(success => wx.request({ url: \`https://example.com/items/\${id}\`, success }))
    this.setData({ items: data?.items.map(item => ({ ...item, price: format(item.price ?? 0) })) ?? [] })
  },
  ${range(6).map(n => `onPick${n}(event) { this.setData({ picked: this.data.items.filter(item => item.kind === event.detail.kind + ${n}) }) },`).join('\n  ')}
  onNext() { wx.navigateTo({ url: '/${next}' }) },
})`

/** A native project with all its pages in main, in sections of 25, and the settings that DevTools gives a new project. */
export function manyPages(count) {
  const route = i => `pages/s${Math.floor(i / 25)}/p${i}/index`
  const page = i => ({
    ...unit(route(i), pageScript(i, route((i + 1) % count)), { usingComponents: { card: `/components/c${i % 60}/index` } }),
    [`${route(i)}.wxml`]: `<view class="page">\n${'  <card wx:for="{{items}}" wx:key="id" item="{{item}}" bind:pick="onPick0"/>\n'.repeat(6)}</view>`,
    [`${route(i)}.wxss`]: range(8).map(n => `.page .row${n} {\n  display: flex;\n  padding: ${n}rpx;\n}\n`).join(''),
  })
  return project(Object.assign(
    { 'app.js': 'App({})', ...appJson({ pages: range(count).map(route) }), ...projectFile({ es6: true, enhance: true, minified: true, postcss: true }) },
    ...range(count).map(page),
    ...range(60).map(i => component(`components/c${i}/index`, `Component({ properties: { item: Object }, data: { kind: ${i} } })`)),
    ...range(40).map(i => ({ [`utils/u${i}.js`]: `export const format = price => \`¥\${(price / 100).toFixed(${i % 3})}\`` })),
  ))
}

/** A native project whose pages each have a directory, with `filesOf` it. */
function pagesWith(count, filesOf, shared) {
  const dirs = range(count).map(i => `pages/p${i}`)
  const files = { 'app.js': 'App({})', ...appJson({ pages: dirs.map(dir => `${dir}/index`) }), ...projectFile({}), ...shared }
  for (const dir of dirs) Object.assign(files, unit(`${dir}/index`, 'Page({})'), filesOf(dir))
  return project(files)
}

const numbered = (count, nameOf, contents) => Object.fromEntries(range(count).map(i => [nameOf(i), contents]))

/** Each page may show any of seven times as many images. */
export const sharedImages = count =>
  pagesWith(count, dir => ({ [`${dir}/index.wxml`]: '<image src="/img/{{icon}}.png"/>' }), numbered(7 * count, i => `img/${i}.png`, 'image'))

/** Each page has six images of its own, under the same names, and hands their paths on. */
export const ownImages = count => pagesWith(count, dir => ({
  [`${dir}/index.js`]: `Page({ share() { getApp().pictures = [${range(6).map(i => `'./img/${i}.png'`)}] } })`,
  [`${dir}/index.wxml`]: '<image src="{{picture}}"/>',
  ...numbered(6, i => `${dir}/img/${i}.png`, 'image'),
}))

/** Fifty subpackages, whose pages each use an equal share of `count` things that lie in main. */
function sharesOf(count, pageOf, files) {
  const roots = range(50).map(i => `s${i}`), share = index => range(count).filter(i => i % roots.length === index)
  const pages = roots.map((root, index) => unit(`${root}/p`, pageOf(share(index), root)))
  return project(Object.assign({ ...appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })) }), ...projectFile({ es6: true, minified: true }), ...files }, ...pages))
}

const body = i => `{ return [state.n++, ${range(12).map(n => `'word ${i} ${n}'`)}] }`

/** One module with many exports, behind a barrel. */
export const manyExports = count => sharesOf(count, share => `import { ${share.map(i => `f${i}`)} } from '../barrel.js'; Page({ all: [${share.map(i => `f${i}`)}] })`, {
  'app.js': `import { state } from './barrel.js'; App({ state })`,
  'barrel.js': `export * from './lib.js'`,
  'lib.js': `export const state = { n: 0 }\n${range(count).map(i => `export function f${i}() ${body(i)}`).join('\n')}`,
})

const chunk = (name, modules, start = '') => `(wx.webpackJsonp = wx.webpackJsonp || []).push([['${name}'], { ${modules} }${start}])`

/** One chunk of webpack's with many modules. */
export const manyModules = count => sharesOf(count, (share, root) => chunk(root, `${root}(m, e, r) { Page({ all: [${share.map(i => `r(${i})`)}] }) }`, `, [['${root}']]`), {
  'app.js': `require('./vendor.js'); App({})`,
  'vendor.js': chunk('vendor', range(count).map(i => `${i}(m, e, r) { var state = { n: 0 }; m.exports = function () ${body(i)} }`)),
})

/** Each page may require any of as many shared scripts, and of two of its own. */
export const computedRequires = count => pagesWith(count, dir => ({
  [`${dir}/index.js`]: `Page({ text: name => require('../../texts/' + name), part: name => require('./parts/' + name) })`,
  ...numbered(2, i => `${dir}/parts/${i}.js`, 'exports.v = 1'),
}), numbered(count, i => `texts/${i}.js`, 'exports.v = 1'))
