// The harmless bulk of an app: every kind of file and of reference, with pages all over main and some subpackages.
import path from 'node:path'
import { Script, filling, specifier } from './draft.mjs'

const { basename, dirname } = path.posix
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

class Filler {
  constructor(app) {
    const { random } = app
    Object.assign(this, { app, random })
    const roots = times(random.below(4), index => `pack${index}`)
    const mainPages = times(2 + random.below(4), index => random.pick([`pages/p${index}/index`, `pages/p${index}/index`, `pages/group/p${index}/index`, `pages/flat/p${index}`]))
    this.pages = [...mainPages, ...roots.flatMap(root => times(1 + random.below(2), index => `${root}/p${index}/index`))]
    // Shared files lie anywhere, in the directories of pages too.
    this.dirs = ['lib', 'lib', 'ui', 'ui', '公共', '公共', ...[app.home.route, ...mainPages].map(dirname), ...roots]
    this.scripts = this.named(14, index => `s${index}.js`).map((file, index) => (index % 5 === 4 ? `miniprogram_npm/n${index}/index.js` : file))
    this.components = this.named(8, index => `c${index}/index`)
    this.templates = this.named(4, index => `t${index}.wxml`)
    this.sheets = this.named(4, index => `y${index}.wxss`)
    this.wxs = this.named(3, index => `w${index}.wxs`)
    this.images = this.named(12, index => `img/i${index}.png`)
    this.sets = this.named(3, index => `set${index}`)
    this.globals = this.components.filter(route => !app.rootOf(route) && random.chance(0.3))
    // A path in a script is harder to follow than one in a template, so it may keep more from moving.
    this.hasPathsInScripts = random.chance(0.5)
  }

  named(count, name) {
    return times(count, index => `${this.random.pick(this.dirs)}/${name(index)}`)
  }

  /** Up to `most` of `list` that `from` can reach at once. Within one list only later ones, so that markup has no circle. */
  some(list, from, most) {
    const reachable = list.slice(list.indexOf(from) + 1).filter(file => [undefined, this.app.rootOf(from)].includes(this.app.rootOf(file)))
    // What the app starts with needs little, so that much is left to move.
    const isStart = from.startsWith('app') || from.startsWith(this.app.home.route)
    return this.random.shuffle(reachable).slice(0, this.random.below((isStart ? 1 : most) + 1))
  }

  spell(from, to) {
    return this.random.chance(0.5) ? `/${to}` : specifier(from, to)
  }

  padding() {
    return filling(this.random.pick([0, 0, 500, 5000]))
  }

  tagOf(route) {
    return `c-${this.components.indexOf(route)}`
  }

  /** Defines `next`. Its value tells how often that of each script below has been called, so a script that ran twice shows. */
  counter(script) {
    const requests = this.some(this.scripts, script.file, 2).map(target => /^miniprogram_npm\/(\w+)/.exec(target)?.[1] ?? specifier(script.file, target))
    requests.forEach((request, index) => {
      if (this.random.chance(0.8)) script.load(request, `d${index}`)
      else script.statements.push(`const d${index} = require('${request}')`)
    })
    const below = requests.map((_, index) => `d${index}.next()`)
    script.statements.push('let calls = 0', `const next = () => ['${basename(script.file, '.js')}', ++calls, ${below}], padding = '${this.padding()}'`)
  }

  script(file) {
    const script = new Script(file, this.app.drawsModule(file))
    this.counter(script)
    return script.text(script.isModule ? 'export { next, padding }' : this.random.pick(['exports.next = next', 'module.exports = { next, padding }']))
  }

  markup(file) {
    // An image's path is read from whichever unit includes a template.
    const spell = target => (this.templates.includes(file) ? `/${target}` : this.spell(file, target))
    return [
      ...this.some(this.templates, file, 1).map(target => `<include src="${this.spell(file, target)}"/>`),
      ...this.some(this.wxs, file, 1).map(target => `<wxs src="${specifier(file, target)}" module="m"/><text>{{m.mark}}</text>`),
      ...this.some(this.images, file, 2).map(target => `<image src="${spell(target)}"/>`),
      ...this.some(this.sets, file, 1).map(target => `<image src="${spell(target)}/{{n}}.png"/>`),
      `<view class="a">${file} ${this.padding()}</view>`,
    ].join('')
  }

  /** One property shows that the sheet applies, and one which sheet came last. */
  style(file) {
    const imports = this.some(this.sheets, file, 2).map(target => `@import "${this.spell(file, target)}";\n`), name = file.replace(/\W+/g, '-')
    return `${imports.join('')}.a { --has-${name}: yes; --last: of-${name} }\n.unused { content: "${this.padding()}" }\n`
  }

  wxsModule(file) {
    const below = this.some(this.wxs, file, 1).map(target => ` + require('${specifier(file, target)}').mark`)
    return `module.exports = { mark: '${basename(file, '.wxs')} '${below.join('')} }`
  }

  /** Paths in its data, as an argument of the host's, and for the first page to show. */
  pathsInScript(unit) {
    for (const image of this.some(this.images, unit.route, 1)) {
      unit.data.picture = this.spell(unit.route, image)
      unit.wxml += '<image src="{{picture}}"/>'
    }
    for (const image of this.some(this.images, unit.route, 1)) unit.methods.act.push(`wx.getImageInfo({ src: '/${image}' })`)
    for (const image of this.some(this.images, 'app', 1)) unit.methods.act.push(`getApp().lent = '/${image}'`)
  }

  children(unit) {
    for (const child of this.some(this.components, unit.route, 3)) {
      const tag = this.tagOf(child)
      unit.wxml += `<${tag}/>`
      if (this.globals.includes(child)) continue
      unit.json.usingComponents[tag] = this.spell(unit.route, child)
      if (this.random.chance(0.25)) unit.json.componentPlaceholder[tag] = 'view'
    }
  }

  unit(unit) {
    this.counter(unit)
    unit.data.n = 1
    unit.wxml += this.markup(`${unit.route}.wxml`)
    unit.wxss = this.style(`${unit.route}.wxss`) + unit.wxss
    unit.methods.act.push('console.log(next(), padding.length)')
    if (this.hasPathsInScripts) this.pathsInScript(unit)
    this.children(unit)
    if (this.app.dialect === 'modules' && unit.isModule) {
      const loads = this.some(this.scripts, unit.route, 2).map(target => `import('${specifier(unit.route, target)}')`)
      unit.methods.load.push(`Promise.all([${loads}]).then(all => console.log(all.map(loaded => loaded.next())))`)
    }
    // Nobody calls it, but vpt writes a preloadRule for it.
    if (unit.kind === 'Page') unit.members.push(`go: () => wx.navigateTo({ url: '/${this.random.pick(this.app.routes)}?from=1' })`)
  }

  fill() {
    const { app, random } = this, { files } = app
    const hazardPages = app.units.filter(unit => unit.kind === 'Page' && !unit.isBare && (unit === app.home || random.chance(0.5)))
    const units = [...hazardPages, ...this.pages.map(route => app.page(route)), ...this.components.map(route => app.component(route))]
    for (const unit of units) this.unit(unit)
    for (const file of this.scripts) files[file] = this.script(file)
    for (const file of this.templates) files[file] = this.markup(file)
    for (const file of this.sheets) files[file] = this.style(file)
    for (const file of this.wxs) files[file] = this.wxsModule(file)
    for (const file of [...this.images, ...this.sets.flatMap(dir => [`${dir}/1.png`, `${dir}/2.png`])]) app.image(file, this.padding().length)
    for (const route of this.globals) app.config.usingComponents[this.tagOf(route)] = `/${route}`
    this.counter(app.start)
    app.members.push('next')
    app.home.methods.act.push('console.log(getApp().next())')
    if (this.hasPathsInScripts) app.home.methods.act.push('if (getApp().lent) wx.getImageInfo({ src: getApp().lent })')
  }
}

export const fill = app => new Filler(app).fill()
