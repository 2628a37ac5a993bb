// An app while it is being made up. The hazards and the filler add to its pages and components, and `finish` writes them out.
import path from 'node:path'
import { projectFile } from '../skeleton.mjs'

const { dirname, relative } = path.posix

export const specifier = (from, to) => `./${relative(dirname(from), to)}`.replace('./../', '../')
export const filling = bytes => 'x'.repeat(bytes)

/** The statements at the top of a script. */
export class Script {
  imports = []
  statements = []

  constructor(file, isModule) {
    Object.assign(this, { file, isModule })
  }

  /** Loads `request`, as `name` if there is one. */
  load(request, name) {
    if (this.isModule) this.imports.push(name ? `import * as ${name} from '${request}'` : `import '${request}'`)
    else this.statements.push(name ? `const ${name} = require('${request}')` : `require('${request}')`)
  }

  text(last) {
    return [...this.imports, ...this.statements, last, ...(this.isModule ? ['export {}'] : [])].join(';\n') + '\n'
  }
}

/** A page or a component. */
class Unit extends Script {
  json = { usingComponents: {}, componentPlaceholder: {} }
  data = {}
  /** Members of its options, as code. */
  members = []
  /** Statements, by method. A visitor calls `act` and then `load` on all that is rendered, as if they were taps. */
  methods = { onLoad: [], onReady: [], act: [], load: [] }
  wxml = ''
  wxss = ''
  /** The filler leaves it alone, so that nothing else can keep it from moving. */
  isBare = false

  constructor(route, kind, isModule) {
    super(`${route}.js`, isModule)
    Object.assign(this, { route, kind })
  }

  use(tag, component, placeholder) {
    this.json.usingComponents[tag] = `/${component.route}`
    if (placeholder) this.json.componentPlaceholder[tag] = placeholder
  }

  files() {
    const written = Object.entries(this.methods).filter(([, statements]) => statements.length)
    const methods = written.map(([name, statements]) => `${name}(${name === 'onLoad' ? 'query' : ''}) {\n    ${statements.join(';\n    ')}\n  }`)
    const isPage = this.kind === 'Page'
    const members = [`data: ${JSON.stringify(this.data)}`, ...this.members, ...(isPage ? methods : [`methods: { ${methods.join(', ')} }`])]
    return {
      [this.file]: this.text(`${this.kind}({\n  ${members.join(',\n  ')}\n})`),
      [`${this.route}.json`]: JSON.stringify({ ...(!isPage && { component: true }), ...this.json }),
      [`${this.route}.wxml`]: this.wxml,
      ...(this.wxss && { [`${this.route}.wxss`]: this.wxss }),
    }
  }
}

export class Draft {
  files = {}
  units = []
  /** The scripts that are ES modules. */
  modules = new Set()
  config = { usingComponents: {} }
  wxss = ''
  /** Members of the options of `App`, as code. */
  members = []
  /** More keys for the subpackage at each root. */
  subpackageKeys = {}
  /** What the mock server answers, by URL. */
  replies = {}
  /** The query of every visit, so that code has a value which it does not spell. */
  query = { key: 'vip' }
  /** Paths reach the app from outside its code, so `--move-assets` would be a false promise. */
  getsPaths = false
  /** Marks of scripts that have no reason to stay in the smallest main, unless `loadsAnything`. */
  leavers = []
  loadsAnything = false

  /** `commonjs` runs on the host as it is. `transpiled` has modules and no runtime. `modules` has import() too. */
  constructor(random, dialect) {
    Object.assign(this, { random, dialect })
    this.start = new Script('app.js', false)
    this.home = this.page('pages/home/index')
  }

  /** Decides whether `file` is an ES module. */
  drawsModule(file) {
    if (this.dialect !== 'commonjs' && !file.startsWith('miniprogram_npm') && this.random.chance(0.5)) this.modules.add(file)
    return this.modules.has(file)
  }

  unit(route, kind) {
    this.units.push(new Unit(route, kind, this.drawsModule(`${route}.js`)))
    return this.units.at(-1)
  }

  page(route) {
    return this.unit(route, 'Page')
  }

  component(route) {
    return this.unit(route, 'Component')
  }

  /** Its content is its first path, which tells it from others wherever it goes. Returns the absolute path. */
  image(file, bytes = 3000) {
    this.files[file] = `${file} ${filling(bytes)}`
    return `/${file}`
  }

  get routes() {
    return this.units.filter(unit => unit.kind === 'Page').map(unit => unit.route)
  }

  /** Each top directory whose name starts with `pack` is a subpackage. */
  rootOf(file) {
    return /^(pack[^/]*)\//.exec(file)?.[1]
  }

  finish() {
    const routesIn = root => this.routes.filter(route => this.rootOf(route) === root)
    const roots = [...new Set(this.routes.map(this.rootOf))].filter(Boolean)
    const subPackages = roots.map(root => ({ root, pages: routesIn(root).map(route => relative(root, route)), ...this.subpackageKeys[root] }))
    return Object.assign({}, this.files, ...this.units.map(unit => unit.files()), {
      'app.js': this.start.text(`App({\n  ${this.members.join(',\n  ')}\n})`),
      'app.json': JSON.stringify({ pages: routesIn(undefined), subPackages, ...this.config }, null, 2),
      'app.wxss': this.wxss,
      ...projectFile({ es6: this.dialect !== 'commonjs', minified: this.random.chance(0.3) }),
    })
  }
}
