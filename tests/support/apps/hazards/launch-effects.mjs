// Code that runs at launch only because its page or component lies in main, and whose effect others can see.
import { filling, specifier } from '../draft.mjs'
import { declareGlobal, movablePage, subPage, widget } from '../places.mjs'

const JOURNAL = 'utils/journal.js'

/** The objects that an effect may write to, as code in `file`. */
const TARGETS = [() => 'getApp()', () => 'global', () => 'wx', () => 'Date.prototype', file => `require('${specifier(file, JOURNAL)}')`]

const targets = new WeakMap()

/** A statement for `file` that adds `name` to a trail. All effects of an app leave one trail, so that it shows their order. */
function effect(app, file, name) {
  if (!targets.has(app)) startTrail(app)
  const trail = `${targets.get(app)(file)}.trail`
  return `${trail} = (${trail} || '') + '${name} '`
}

function startTrail(app) {
  const target = app.random.pick(TARGETS)
  targets.set(app, target)
  delete app.config.lazyCodeLoading
  app.files[JOURNAL] = `exports.trail = ''`
  app.members.push(`effects: () => ${target('app.js')}.trail`)
  app.home.statements.push(effect(app, app.home.file, 'home'))
}

/** Writes a script of `code`, which is given the statement of the effect. Returns its specifier from `unit`. */
function helper(app, name, unit, code = statement => statement) {
  const file = `utils/${name}.js`
  app.files[file] = code(effect(app, file, name))
  return specifier(unit.file, file)
}

export function effectOfImport(app, name) {
  const page = movablePage(app, name)
  page.load(helper(app, name, page))
}

export function effectOfComponent(app, name) {
  const page = movablePage(app, name), toast = widget(app, name)
  toast.statements.push(effect(app, toast.file, name))
  page.use('a-toast', toast)
  page.wxml += '<a-toast/>'
}

export function effectOfNew(app, name) {
  const page = movablePage(app, name)
  page.statements.push(`class Tracker { constructor() { ${effect(app, page.file, name)} } }`, app.random.pick(['new Tracker()', 'const tracker = new Tracker()']))
}

export function effectOfKeptCall(app, name) {
  const page = movablePage(app, name)
  page.load(helper(app, name, page, statement => `exports.join = () => { ${statement}; return 1 }`), 'club')
  page.statements.push('const ticket = club.join()')
  page.methods.act.push('console.log(ticket)')
}

export function effectOfShownGlobal(app, name) {
  const toast = widget(app, name)
  toast.statements.push(effect(app, toast.file, name))
  declareGlobal(app, 'shown-toast', toast)
  subPage(app, name).wxml += '<shown-toast/>'
}

export function effectOfUnshownGlobal(app, name) {
  const toast = widget(app, name)
  toast.load(helper(app, name, toast))
  declareGlobal(app, 'unshown-toast', toast)
}

/** A page that could move runs between two that cannot. */
export function effectsInOrder(app, name) {
  const [middle, tab] = [movablePage(app, name), app.page(`pages/${name}Tab/index`)]
  middle.load(helper(app, name, middle))
  tab.load(helper(app, `${name}Tab`, tab))
  app.config.tabBar = { list: [app.home, tab].map(page => ({ pagePath: page.route, text: 'tab' })) }
}

/** No effect at all: the library only builds its own exports, so it must leave. */
export function pureUmd(app, name) {
  const page = Object.assign(movablePage(app, name), { isBare: true }), file = `utils/${name}.js`
  delete app.config.lazyCodeLoading
  app.files[file] = `(function (root, build) {
  if (typeof exports === 'object' && typeof module !== 'undefined') build(exports)
  else if (typeof define === 'function' && define.amd) define(['exports'], build)
  else build(root.Units = {})
})(this, function (library) {
  var units = {}
  function add(name, text) { units[name] = text }
  function Ruler() {}
  Ruler.prototype.measure = function () { return units.metre.length }
  add('metre', 'MARK_${name} ${filling(20_000)}')
  library.Ruler = Ruler
})`
  page.load(specifier(page.file, file), 'units')
  page.methods.act.push('console.log(new units.Ruler().measure())')
  app.leavers.push(`MARK_${name}`)
}
