// Holds back the content and the hooks of a page until its libraries have arrived. It lies in main; `start.js` does not.
// This file is sloppy, since it replaces the host's functions.

import { api } from './loader.js'

const hostBehavior = Behavior

/** The libraries of the page whose script is running. @type {number[] | 0} */
let nextLibraries

/** Those that it downloads for the pages that it leads to. @type {number[] | undefined} */
let nextAhead

const gates = new WeakMap()

/**
 * @param {any} object
 * @param {(value: any, name: string) => unknown} change
 */
const mapped = (object, change) => {
  /** @type {any} */
  const copy = {}
  for (const name in object) copy[name] = object[name] && change(object[name], name)
  return copy
}

/**
 * Makes a hook ask the gate first.
 * @param {any} hook a function, or for an observer the name of a method
 * @param {string} name
 */
const asking = (hook, name) =>
  /** @this {any} @param {unknown[]} args */
  function (...args) {
    const gate = gates.get(this)
    const call = () => (FEATURES.observers && !hook.call ? this[hook] : hook).apply(this, args)
    return gate && gate.holds(name) ? void gate.calls.push([name, call]) : call()
  }

/**
 * The host calls these by name. Any other method is the page's own, and stays as it is.
 * @param {any} methods
 */
const gatedMethods = methods =>
  mapped(methods, (method, name) =>
    /^on(Load|Show|Ready|Hide|Unload|Route|Pull|Reach|PageS|Resize|TabI|Share|AddToF|SaveE)/.test(name) && method.call
      ? asking(method, name)
      : method,
  )

/**
 * @param {any} options those of a component, a behavior or a property
 * @returns {any}
 */
const gatedComponent = options =>
  mapped(options, (value, name) =>
    name === 'methods'
      ? gatedMethods(value)
      : FEATURES.observers && name === 'properties'
        ? mapped(value, property => (property.observer ? gatedComponent(property) : property))
        : FEATURES.observers && name === 'observers'
          ? mapped(value, observer => asking(observer, name))
          : /ifetimes$/.test(name)
            ? mapped(value, asking)
            : /^(created|..tached|ready|observer)$/.test(name)
              ? asking(value, name)
              : value,
  )

/**
 * @param {any} options
 * @param {HostBehavior} first
 */
const withBehavior = (options, first) => ({ ...options, behaviors: [hostBehavior(first), ...(options.behaviors || [])] })

/**
 * A component that is rendered late has missed that its page was shown.
 * @param {any} options
 */
const toldOfShow = options =>
  options && options.pageLifetimes
    ? withBehavior(options, {
        attached() {
          if (api.onLate) api.onLate(this, options)
        },
      })
    : options

/**
 * @param {HostPage} page
 * @param {number[]} libraries
 * @param {Gate} gate
 */
const startWhenThere = (page, libraries, gate) =>
  api.wait(libraries, () => gate.shownAt).then(
    () => gate.shownAt && api.start(page, gate),
    error => {
      // The user has given up. A first page has nowhere to go back to, so it tries again.
      if (gate.shownAt) getCurrentPages()[1] ? wx.navigateBack() : setTimeout(startWhenThere, 999, page, libraries, gate)
      console.error(error)
    },
  )

/** @this {HostPage} */
function hide() {
  gates.get(this).shownAt = 0
}

/**
 * @param {(options: any) => any} register
 * @param {(options: any) => any} gated
 */
const hooked = (register, gated) => (/** @type {any} */ options) => {
  const libraries = nextLibraries
  nextLibraries = 0
  if (FEATURES.ahead) {
    const ahead = nextAhead
    nextAhead = undefined
    // Not by `preloadRule`, which can name only a package that has a page. This runs none of their code either.
    if (ahead) options = withBehavior(options, { ready: () => ahead.forEach(library => TABLE.download(ENTRIES + library + '.js').catch(Object)) })
  }
  if (!libraries) return register(FEATURES.shows ? toldOfShow(options) : options)
  return register(
    withBehavior(gated({ ...options, data: { ...options.data, vptWait: true } }), {
      created() {
        gates.set(this, { calls: [], holds: () => true })
      },
      attached() {
        if (libraries.every(library => api[library])) api.start(this, gates.get(this))
      },
      detached: hide,
      pageLifetimes: {
        show() {
          const gate = gates.get(this)
          gate.shownAt = gate.calls.length + 1
          startWhenThere(this, libraries, gate)
        },
        hide,
      },
    }),
  )
}

api.gate = (libraries, ahead) => {
  nextLibraries = libraries
  if (FEATURES.ahead) nextAhead = ahead
}

// Code may wrap these in turn, or keep them. So this runs before any of the app's does.
Page = hooked(Page, gatedMethods)
if (FEATURES.components) Component = hooked(Component, gatedComponent)
// Any page may come to use it.
if (FEATURES.behaviors) Behavior = options => hostBehavior(gatedComponent(FEATURES.shows ? toldOfShow(options) : options))
