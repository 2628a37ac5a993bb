// Seeded apps with every kind of file and of reference, and with pages all over main and some subpackages.
import path from 'node:path'
import { createRandom } from '../graphs/random.mjs'
import { projectFile } from '../skeleton.mjs'

const { dirname, relative } = path.posix
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const specifier = (from, to) => `./${relative(dirname(from), to)}`.replace('./../', '../')

/** `commonjs` runs on the host as it is. `transpiled` has modules and no runtime. `modules` has import() too. */
const DIALECTS = ['commonjs', 'transpiled', 'modules', 'modules']

class Generator {
  files = {}

  constructor(seed) {
    const random = (this.random = createRandom(seed))
    this.dialect = DIALECTS[seed % DIALECTS.length]
    this.roots = times(random.below(4), index => `pack${index}`)
    this.mainPages = times(3 + random.below(4), index => random.pick([`pages/p${index}/index`, `pages/p${index}/index`, `pages/group/p${index}/index`, `pages/flat/p${index}`]))
    this.subPages = this.roots.map(root => times(1 + random.below(2), index => `${root}/p${index}/index`))
    // Shared files lie anywhere, in the directories of pages too.
    this.dirs = ['lib', 'lib', 'ui', 'ui', '公共', '公共', ...this.mainPages.map(dirname), ...this.roots]
    this.scripts = this.named(14, index => `s${index}.js`).map((file, index) => (index % 5 === 4 ? `miniprogram_npm/n${index}/index.js` : file))
    this.components = this.named(8, index => `c${index}/index`)
    this.templates = this.named(4, index => `t${index}.wxml`)
    this.sheets = this.named(4, index => `y${index}.wxss`)
    this.wxs = this.named(3, index => `w${index}.wxs`)
    this.images = this.named(12, index => `img/i${index}.png`)
    this.sets = this.named(3, index => `set${index}`)
    this.globals = this.components.filter(route => !this.rootOf(route) && random.chance(0.3))
  }

  named(count, name) {
    return times(count, index => `${this.random.pick(this.dirs)}/${name(index)}`)
  }

  rootOf(file) {
    return this.roots.find(root => file.startsWith(`${root}/`))
  }

  /** Up to `most` of `list` that `from` can reach at once. Within one list only later ones, so that markup has no circle. */
  some(list, from, most) {
    const reachable = list.slice(list.indexOf(from) + 1).filter(file => [undefined, this.rootOf(from)].includes(this.rootOf(file)))
    // What the app starts with needs little, so that much is left to move.
    const isStart = from.startsWith('app') || from.startsWith(this.mainPages[0])
    return this.random.shuffle(reachable).slice(0, this.random.below((isStart ? 1 : most) + 1))
  }

  spell(from, to) {
    return this.random.chance(0.5) ? `/${to}` : specifier(from, to)
  }

  padding() {
    return 'x'.repeat(this.random.pick([0, 0, 500, 5000]))
  }

  /** The start of a script, which defines `next`. Its value tells how often that of each script below has been called. */
  preamble(file, isModule) {
    const names = this.some(this.scripts, file, 2).map(target => /^miniprogram_npm\/(\w+)/.exec(target)?.[1] ?? specifier(file, target))
    const load = (name, index) => (isModule && this.random.chance(0.8) ? `import * as d${index} from '${name}'` : `const d${index} = require('${name}')`)
    return `${names.map(load).join('\n')}
      let calls = 0
      const next = () => ['${path.posix.basename(file)}', ++calls, ${names.map((_, index) => `d${index}.next()`)}], padding = '${this.padding()}'\n`
  }

  isModule(file) {
    return this.dialect !== 'commonjs' && !file.startsWith('miniprogram_npm') && this.random.chance(0.5)
  }

  script(file, index) {
    const isModule = this.isModule(file)
    const exported = isModule ? 'export { next, padding }' : this.random.pick(['exports.next = next', 'module.exports = { next, padding }'])
    this.files[file] = `${this.preamble(file, isModule)}console.log('ran', ${index});\n${exported}`
  }

  markup(file) {
    const includes = this.some(this.templates, file, 1).map(target => `<include src="${this.spell(file, target)}"/>`)
    const wxs = this.some(this.wxs, file, 1).map(target => `<wxs src="${specifier(file, target)}" module="m"/>`)
    const isShared = this.templates.includes(file)
    const shown = this.some(this.images, file, 2).map(target => (isShared ? `/${target}` : this.spell(file, target)))
    const computed = this.some(this.sets, file, 1).map(target => `${isShared ? `/${target}` : this.spell(file, target)}/{{n}}.png`)
    return [...includes, ...wxs, ...[...shown, ...computed].map(source => `<image src="${source}"/>`), `<view>${this.padding()}</view>`].join('')
  }

  style(file, name = file) {
    return `${this.some(this.sheets, file, 2).map(target => `@import "${this.spell(file, target)}";`).join('')} .a { content: "${name}${this.padding()}" }`
  }

  /** The members of its options that name images: in its data, as an argument of the host's, and for others to use. */
  imageOptions(route) {
    const [own] = this.some(this.images, route, 1), [read] = this.some(this.images, route, 1), [lent] = this.some(this.images, 'app', 1)
    return {
      tags: own ? '<image src="{{picture}}"/>' : '',
      code: `data: { n: 1, picture: '${own ? this.spell(route, own) : ''}' },
        show() { ${read ? `wx.getImageInfo({ src: '/${read}' });` : ''} ${lent ? `getApp().lent.push('/${lent}')` : ''} }`,
    }
  }

  unit(route, registrar, more = '') {
    const { random } = this, isModule = this.isModule(route), images = this.imageOptions(route)
    const json = { usingComponents: {}, componentPlaceholder: {}, ...(registrar === 'Component' && { component: true }) }
    const tags = this.some(this.components, route, 3).map(child => {
      const tag = `c-${this.components.indexOf(child)}`
      if (!this.globals.includes(child)) json.usingComponents[tag] = this.spell(route, child)
      if (!this.globals.includes(child) && random.chance(0.25)) json.componentPlaceholder[tag] = 'view'
      return `<${tag}/>`
    })
    const lazy = this.dialect === 'modules' && isModule ? this.some(this.scripts, route, 2) : []
    const later = `later: () => Promise.all([${lazy.map(target => `import('${specifier(route, target)}')`)}])`
    Object.assign(this.files, {
      [`${route}.js`]: `${this.preamble(`${route}.js`, isModule)}${registrar}({ id: '${route}', next, padding, ${images.code}, ${later}, ${more} })${isModule ? '; export {}' : ''}`,
      [`${route}.json`]: JSON.stringify(json),
      [`${route}.wxml`]: this.markup(`${route}.wxml`) + images.tags + tags.join(''),
      [`${route}.wxss`]: this.style(`${route}.wxss`),
    })
  }

  /** A relation to one of its own children, so that both are sure to be in use. */
  relate(route) {
    const [child] = Object.keys(JSON.parse(this.files[`${route}.json`]).usingComponents)
    if (!child || !this.random.chance(0.4)) return
    const relations = `relations: { '${specifier(route, this.components[Number(child.slice(2))])}': { type: 'child' } },`
    this.files[`${route}.js`] = this.files[`${route}.js`].replace('{ id:', `{ ${relations} id:`)
  }

  generate() {
    const { files, random } = this, pages = [...this.mainPages, ...this.subPages.flat()]
    this.scripts.forEach((file, index) => this.script(file, index))
    for (const file of this.templates) files[file] = this.markup(file)
    for (const file of this.sheets) files[file] = this.style(file)
    for (const file of this.wxs) files[file] = `${this.some(this.wxs, file, 1).map(target => `require('${specifier(file, target)}');`)} module.exports = 'WXS ${this.wxs.indexOf(file)}'`
    for (const file of [...this.images, ...this.sets.flatMap(dir => [`${dir}/1.png`, `${dir}/2.png`])]) files[file] = file + this.padding()
    for (const route of this.components) this.unit(route, 'Component')
    for (const route of this.components) this.relate(route)
    for (const route of pages) this.unit(route, 'Page', `go: () => wx.navigateTo({ url: '/${random.pick(pages)}?from=1' })`)
    files['app.js'] = `${this.preamble('app.js', false)}App({ next, lent: [] })`
    files['app.json'] = JSON.stringify({
      pages: this.mainPages,
      subPackages: this.roots.map((root, index) => ({ root, pages: this.subPages[index].map(route => relative(root, route)) })),
      usingComponents: Object.fromEntries(this.globals.map(route => [`c-${this.components.indexOf(route)}`, `/${route}`])),
    })
    Object.assign(files, projectFile({ es6: this.dialect !== 'commonjs', minified: random.chance(0.3) }))
    return { files, pages, dialect: this.dialect }
  }
}

export const generateApp = seed => new Generator(seed).generate()
