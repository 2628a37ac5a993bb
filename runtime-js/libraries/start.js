// What happens once a library is there. It is downloaded with the library.

/** The loader, which lies in main. @type {LibraryApi} */
const loader = LOADER

/** Their answers were needed at once. */
const IS_OVER = /^on(Share|AddToFavorites|SaveExitState)/
const IS_OF_SHOWING = /^(show|hide|onShow|onHide)$/
const NEEDS_RENDERING = /^(ready|onReady)$/

/**
 * @param {number} library
 * @param {unknown[]} views
 */
export function arrive(library, views) {
  if (FEATURES.pages) loader.start = start
  loader[library] = views
  if (FEATURES.takers) for (const [wanted, take] of loader.takers) if (wanted === library) reporting(take)
}

/**
 * As the host does for a hook: an error goes to `onError`, and stops nothing else.
 * @param {() => unknown} call
 */
function reporting(call) {
  try {
    call()
  } catch (error) {
    setTimeout(() => {
      throw error
    })
  }
}

/**
 * Renders the content of `page`, and makes the calls that were held, in the host's order.
 * @param {HostPage} page
 * @param {Gate} gate
 */
function start(page, gate) {
  if (gate.hasStarted) return
  gate.hasStarted = true
  // It has never been shown, so the host is yet to make most of the calls itself.
  const isAttaching = !gate.shownAt
  gate.calls = gate.calls.filter(([name], index) => !IS_OVER.test(name) && !(IS_OF_SHOWING.test(name) && index + 1 < gate.shownAt))

  /** @param {RegExp} names */
  const replay = names => {
    const all = gate.calls
    gate.calls = all.filter(([name]) => !names.test(name))
    for (const [name, call] of all) if (names.test(name)) reporting(call)
  }
  const finish = () => {
    gate.holds = () => false
    if (getCurrentPages().includes(page)) [/^ready$/, /^onReady$/, /./].forEach(replay)
    return false
  }
  // Components are ready just after the callback of the rendering that made them, and a page is ready after them.
  const render = () => {
    page.setData({ vptWait: false })
    page.setData({ vptWait: false }, finish)
  }
  gate.holds = name => (isAttaching && name === 'onReady' ? finish() : NEEDS_RENDERING.test(name))

  if (isAttaching) {
    render()
    return replay(/./)
  }
  replay(/^(created|observers?|attached)$/)
  /** @type {(() => unknown)[]} */
  const missedShows = []
  loader.onLate = (component, { pageLifetimes: { show } }) => show && missedShows.push(() => show.call(component))
  render()
  replay(/^onLoad$/)
  loader.onLate = undefined
  replay(/^show$/)
  missedShows.forEach(reporting)
  replay(/^onShow$/)
}
