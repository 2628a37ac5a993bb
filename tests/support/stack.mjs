// A stack of pages on glass-easel, with the host's calls in the order that the base library makes them.
import { createView, glassEasel } from './glass-easel.mjs'
import { launch } from './index.mjs'

const textOf = node => (node instanceof glassEasel.TextNode ? [node.textContent] : node.getComposedChildren().flatMap(textOf))

/** glass-easel's backend renders with a timer of this many milliseconds. */
const FRAME = 16

/**
 * Launches `dir`. No download of a generated package ends until `arrive` is called, and then it fails while `isOffline`.
 * The app's timers run a hundred times as fast.
 */
export function startStack(t, dir, options) {
  const state = { isOffline: false, dialogs: [], delays: [] }
  let arrive
  const arrived = new Promise(resolve => (arrive = resolve))
  const wx = { showModal: dialog => state.dialogs.push(dialog), navigateBack: () => back() }
  const host = launch(t, dir, {
    runsAll: true, globals: { wx }, failDownload: root => root.startsWith('sub/') && state.isOffline, holdDownload: root => root.startsWith('sub/') && arrived, ...options,
  })
  const { setTimeout: setTimer } = host.context
  host.context.setTimeout = (run, ms = 0, ...args) => {
    if (ms) state.delays.push(ms)
    return setTimer(run, ms / 100, ...args)
  }
  const roots = [], report = problem => void host.errors.push(problem)
  glassEasel.addGlobalErrorListener(report)
  t.after(() => glassEasel.removeGlobalErrorListener(report))

  const call = (root, hook, ...args) => glassEasel.safeCallback(hook, () => root.getMethodCaller()[hook]?.(...args), null, [])
  function tell(root, lifetime, hook) {
    root?.triggerPageLifetime(lifetime, [])
    if (root) call(root, hook)
  }
  async function settle() {
    for (let frame = 0; frame < 3; frame++) await host.idle().then(() => host.later(FRAME + 4))
  }

  async function open(route, query = {}) {
    const view = createView(dir, host)
    view.define((await host.load(route)).present)
    tell(roots.at(-1), 'hide', 'onHide')
    const root = view.mount(route, query)
    roots.push(root)
    host.pages.push(Object.assign(root.getMethodCaller(), { route }))
    call(root, 'onLoad', query)
    tell(root, 'show', 'onShow')
    await new Promise(resolve => glassEasel.triggerRender(root, resolve))
    // The adapter leaves this to the host. The components' own is not modelled.
    root.triggerLifetime('ready', [])
    call(root, 'onReady')
    await settle()
    return root.getMethodCaller()
  }

  function back() {
    const root = roots.pop()
    call(root, 'onUnload')
    glassEasel.Element.pretendDetached(root)
    host.pages.pop()
    tell(roots.at(-1), 'show', 'onShow')
    return settle()
  }

  return Object.assign(state, {
    host,
    open,
    back,
    settle,
    arrive: () => (arrive(), settle()),
    text: () => textOf(roots.at(-1)).filter(Boolean).join('|'),
    /** What has been logged since the last call. */
    logs: () => host.logs.splice(0).map(({ args }) => args.join(' ')),
  })
}
