// After React Refresh, a page of Taro's shows its new code already. So its tree must outlive the instance that DevTools replaces.

/** How long DevTools may take from unloading an instance to loading the next. */
const MOST_MS_TO_REPLACE = 1000

const REPLAYED = ['onLoad', 'onShow']

/** What Taro asks of the instance that it renders into. */
const FORWARDED = ['setData', 'createSelectorQuery', 'createIntersectionObserver', 'selectComponent', 'selectAllComponents']

/**
 * Taro goes on seeing the instance that it mounted its tree for.
 * @param {HotFile} entry
 * @param {any} options
 */
export function hidingReloads(entry, options) {
  const changed = { ...options }
  for (const [name, hook] of Object.entries(options)) {
    if (!/^on[A-Z]/.test(name) || typeof hook !== 'function') continue
    changed[name] = /** @this {any} @param {unknown[]} args */ function (...args) {
      const visit = (entry.visits || []).find(({ latest }) => latest === this)
      if (!visit) return hook.apply(this, args)
      if (visit.replays.delete(name)) return undefined
      if (name !== 'onUnload' || !visit.isHidden) return hook.apply(visit.owner, args)
      // Where DevTools keeps the instance, this is the user leaving.
      return void setTimeout(() => visit.latest === this && hook.apply(visit.owner, args), MOST_MS_TO_REPLACE)
    }
  }
  return changed
}

/**
 * @param {Visit} visit
 * @param {any} page
 */
export function takeOverTree(visit, page) {
  page.setData(visit.latest.data)
  visit.replays = new Set(REPLAYED)
  for (const name of FORWARDED) visit.owner[name] = (/** @type {unknown[]} */ ...args) => page[name](...args)
}
