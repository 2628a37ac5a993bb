// A small model of the cascade on a rendered page. It knows lists of compound selectors and @keyframes, and refuses the rest.
import assert from 'node:assert/strict'
import { exists, read } from './inspect.mjs'
import { stylesOf } from './markup.mjs'

const BLOCK = /([^{}]+)\{((?:[^{}]|\{[^{}]*\})*)\}/g
const COMPOUND = /^([\w-]+)?((?:\.[\w-]+)*)(?:\[is=["']?([^"'\]]+)["']?\])?$/

/** The scope of app.wxss, of pages and of components that share their styles. Any other component is its own scope. */
const SHARED = ''

const declarationsOf = body => body.split(';').filter(text => text.trim()).map(text => text.split(/:(.*)/s, 2).map(part => part.trim()))

function parseSelector(text) {
  const [, tag, names, is] = COMPOUND.exec(text) ?? assert.fail(`the model of the cascade does not know the selector ${text}`)
  const classes = names.split('.').slice(1)
  return { tag, classes, is, specificity: 100 * (classes.length + Boolean(is)) + Boolean(tag) }
}

/** The rules and keyframes of the sheet of `unit`. Only classes have a scope, so `page` and `[is=…]` match from any sheet. */
function parseSheet(dir, unit, scope) {
  const text = exists(dir, `${unit}.wxss`) ? stylesOf(dir, `${unit}.wxss`).replace(/\/\*.*?\*\//gs, '') : ''
  return [...text.matchAll(BLOCK)].flatMap(([, head, body]) => {
    const [, keyframes] = /^\s*@keyframes\s+(\S+)/.exec(head) ?? []
    if (keyframes) return { keyframes, body: body.replace(/[\s;]/g, '') }
    return head.split(',').map(selector => selector.trim()).map(selector => ({
      ...parseSelector(selector.replace(':host', `[is="${unit}"]`)),
      unit, scope, isHost: selector === ':host', declarations: declarationsOf(body),
    }))
  })
}

/**
 * `arrivals` lists what the page showed at once, and then what came for each placeholder, each in depth-first preorder.
 * Returns a function from an element to its winning declarations.
 */
export function createCascade(dir, host, arrivals) {
  function isolationOf(unit) {
    if (host.routes.includes(unit)) return 'shared'
    const settings = { ...host.definitions.get(unit).options.options, ...JSON.parse(read(dir, `${unit}.json`)) }
    return settings.styleIsolation ?? (settings.addGlobalClass ? 'apply-shared' : 'isolated')
  }
  const isolations = new Map(arrivals.flat().map(unit => [unit, isolationOf(unit)]))
  const scopesOf = unit => ({ isolated: [unit], 'apply-shared': [unit, SHARED], shared: [SHARED] })[isolations.get(unit)]

  // The page's sheet comes before those of its components.
  const [[page, ...atOnce], ...late] = arrivals
  const own = [[page], atOnce, ...late].flatMap(units => units.toReversed()).flatMap(unit => parseSheet(dir, unit, scopesOf(unit)[0]))
  // A package applies its :host rules when it loads, and main applies app.wxss after its own.
  const all = [
    ...own.filter(rule => rule.isHost && !host.packageOf(rule.unit)),
    ...parseSheet(dir, 'app', SHARED),
    ...own.filter(rule => rule.isHost && host.packageOf(rule.unit)),
    ...own.filter(rule => !rule.isHost),
  ]
  const rules = all.filter(rule => !rule.keyframes).sort((a, b) => a.specificity - b.specificity)
  const keyframes = new Map(all.filter(rule => rule.keyframes).map(rule => [rule.keyframes, rule.body]))

  /** Each of `names`, as written on `element`, in each scope that it has. An external class is what the user of the component gave. */
  function scoped(element, names) {
    const owner = element.ownerShadowRoot?.getHostNode()
    if (!owner) return []
    return names.flatMap(name => {
      if (owner.hasExternalClass(name)) return scoped(owner, owner.getExternalClasses()[name] ?? [])
      return scopesOf(owner.is).map(scope => `${scope} ${name}`)
    })
  }

  return element => {
    const classes = scoped(element, element.class.split(' ').filter(Boolean))
    const matches = rule => (!rule.tag || rule.tag === (element.tagName ?? element.is))
      && (!rule.is || rule.is === element.is)
      && rule.classes.every(name => classes.includes(`${rule.scope} ${name}`))
    const winners = Object.fromEntries(rules.filter(matches).flatMap(rule => rule.declarations))
    if (winners['animation-name']) winners['animation-name'] += ` ${keyframes.get(winners['animation-name']) ?? 'with no keyframes'}`
    return winners
  }
}
