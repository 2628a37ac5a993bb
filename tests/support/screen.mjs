// Opens pages of the host model as a phone does: rendered, and with placeholders until their components have come.
import assert from 'node:assert/strict'
import { createCascade } from './cascade.mjs'
import { compileTemplates, createView, glassEasel } from './glass-easel.mjs'
import { read } from './inspect.mjs'
import { reach } from './markup.mjs'

/** glass-easel knows no packages, so this checks that each template and wxs that `file` pulls in is within reach. */
function followMarkup(dir, file, followed) {
  if (followed.has(file)) return
  followed.add(file)
  for (const [, target] of read(dir, file).matchAll(/(?:<(?:import|include|wxs)\s[^>]*?src=|require\()["'](.*?)["']/g)) {
    followMarkup(dir, reach(dir, file, target), followed)
  }
}

/** What glass-easel catches or warns of goes to `host.errors`, until `close`. */
export function createScreen(dir, host) {
  const templates = compileTemplates(dir), followed = new Set()
  const report = problem => {
    host.errors.push(problem)
    return false
  }
  glassEasel.addGlobalErrorListener(report)
  glassEasel.addGlobalWarningListener(report)

  /** Puts a page on the stack. Resolves when nothing more is to come, with its root element and the model of its styles. */
  async function open(route, query = {}) {
    assert.ok(host.routes.includes(route), `page ${route} is not in app.json`)
    const view = createView(dir, host, templates), arrivals = [], awaited = new Set()
    async function bring(name) {
      const { present, waiting } = await host.load(name, arrivals.flat())
      for (const unit of present) followMarkup(dir, `${unit}.wxml`, followed)
      for (const unit of waiting) awaited.add(unit)
      arrivals.push(present)
      view.define(present)
    }

    await bring(route)
    const root = view.mount(route), page = Object.assign(root.getMethodCaller(), { route })
    host.pages.push(page)
    for (const [hook, ...args] of [['onLoad', query], ['onShow'], ['onReady']]) glassEasel.safeCallback(hook, () => page[hook]?.(...args), page, [])
    for (const name of awaited) await bring(name)
    await host.idle()
    return { root, styleOf: createCascade(dir, host, arrivals) }
  }

  return {
    open,
    back: () => void host.pages.pop(),
    close() {
      glassEasel.removeGlobalErrorListener(report)
      glassEasel.removeGlobalWarningListener(report)
    },
  }
}
